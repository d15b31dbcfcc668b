"""Whether the reporter says that something failed, and which of their sentences do not."""

import re

from triage.model.report import Intent, Message, Report
from triage.patterns.keywords import Guarded


def _any_of(*patterns: str) -> Guarded:
    """Patterns for lower-case text, each tried only where a word starts."""
    return Guarded(rf"(?<![a-z])(?:{'|'.join(patterns)})")


_NOT = r"(?:not|[a-z]+n['’`]t|(?:do|does|did|is|ca|wo)nt|cannot|never|unable to|no longer)"
_CANNOT = r"(?:can ?n?['’]?o?t|could ?n?['’]?o?t|unable to|not able to|won['’]?t|no way to get)"
# These report a failure even in a post that asks a question.
_FAILURE = _any_of(
    r"[a-z]*(error|exception)|erro?\b|fail|crash|abort|seg(mentation)?[ -]?fault|core dump|assert",
    r"stuck|hang(s|ing|ed)?\b|freezes|froze\b|halt|kill(ed|s)\b|die[sd]\b|nans?\b",
    r"diverged",
    r"broken|dead\b|(?<![\d.])40[34]\b|expired|corrupt|undefined|denied|not found|no such",
    r"out of memory|(quits|exits|exited|terminate[sd]|closes)\b",
    r"(just|suddenly) (stop|sav)\w|no epoch|weights (\w+ )?in (\w+ ){0,2}seconds?\b",
    r"(end|finish|stop|complete)\w* "
    r"(at once|immediately|right|as soon|without|by it|in (\w+ ){0,2}sec)",
    rf"{_NOT} (\w+ ){{0,2}}?(work|run|start|buil[dt]|compil|load|open|launch|respond|exist)",
    r"gpu\W+(\w+\W+){0,2}?(is ?n'?o?t|not) (being )?(used|utili[sz]ed|detected)",
    rf"{_NOT} (us(e|ing) (the |my )?gpu|(detect|predict|show|get|see|draw)\w* any)",
    r"cpu (and not|instead of) (on )?(the )?gpu|only us(es|ing) (the |my )?cpu|0% gpu",
    r"gpus?\b[^.?\n]{0,50}\bidle|gpu not is|(immediately|instantly) (end|finish|stop|complete)",
    r"(memory|ram) (\w+ ){0,2}(leak|increas(es|ing)|grow|climb|goes (up|beyond))",
    r"(consum|eat|us)\w+ (up )?all (\w+ ){0,2}(memory|ram)\b|only on (the )?cpu|gives nothing",
    rf"(it|darknet|training) (says|said|tells me|complains) (\w+ ){{0,3}}{_NOT}",
    r"(no|zero|0) (\w+ )?(detections?|predictions?|box(es)?|output|results?)\b",
    r"nothing (is |gets |was )?(detected|happen|printed|shown|saved)",
    r"(detects?|finds?|does|shows?) nothing|(?<![\d.])0 ?(kb|bytes)",
    r"(very|extremely|really|super|terribly) slow|(can ?not|can['’]?t) find \S+\.[a-z]",
    r"\w{0,20}?(错误|报错|失败|出错|无法|不了|崩溃|中断|卡住|不对|[测别]不[到出]|异常|失效)",
    r"오류|에러|エラー|ошибк|erreur|fehler",
)
# These do so only in a post whose title asks nothing, or asks why.
_SYMPTOM = _any_of(
    r"(stops|stopped|interrupted|freez(e|ing) (at|after)|training is skipped|misses)\b",
    rf"{_NOT} (\w+ ){{0,2}}?(detect|train(s|ing)?\b|sav|download|show|display|predict|generat|creat"
    r"|install|recogni|produc|converg|decreas|import|happen|dra[wn]|appear|learn(ing)?\b)",
    rf"{_CANNOT} (?!find (?!(the |any |an? )?obje)|see|under|tell|fig|notice|think|say|wait|help"
    r"|affo|locate|decide)\w",
    r"(too|so) slow|no (training|progress|res?ponse|objects? (\w+ )?(detect|found))",
    r"(is|are|stays?|comes? out|an) (empty|blank|black|dark)|all black"
    r"|without (any )?(bounding )?box",
    r"(map|accuracy|iou|recall|size) (\w+ ){0,2}?(is|=|stays|remains) (\w+ )?(0(?!\.0*[1-9])|zero)",
    r"(map|accuracy|fps) (has )?(drop|fell)|(takes?|taking|took) (\w+ ){0,2}(long|forever)",
    r"black (box|bar|rectangle|screen|window)|bad(_label)?\.list|(what|anything) (\w+ ){0,3}wrong",
    # The reporter's own run, and then a turn.
    r"(i|we) (\w+ )?(ran|run|tried|try|trained|compiled|built|tested|followed)\b[^?\n]{0,200}"
    rf"\b(but|however)\b[^.?\n]{{0,60}}\b({_NOT}|no|nothing|only|still|always|instead)\b",
    r"(when|after|whenever) (i|we) [^.?\n]{1,120}\b(i (get|got)|it (says|shows|gives|prints))\b",
    r"(too many|random|wrong|incorrect) (bounding )?(box|detect)",
    r"\w{0,20}?(不能|没有(检测|结果|框|输出|迭代)|直接就?(结束|退出)|很多的?框|很慢|停止)",
    r"\w{0,20}?((精度|准确率|效果)\w{0,3}[低差]|莫名其妙)",
)
# And these only where nobody asks for advice.
_TROUBLE = _any_of(
    r"(?<!for my )(problem|trouble)|(?<!in the )(issues?|bugs?)\b(?! #?\d)|wrong|slow|fix\b",
    r"solve\b|missing|strange|weird|useless|\w{0,20}?(有|出现|遇到)\w{0,4}问题",
    r"(this|that|following|the) (message|warning)|get rid of|(can|could) (\w+ ){1,2}help(?! me \w)",
    r"(please|pl[sz]) help(?! me to)|(be|is) the (reason|cause)\b|(the|a|any) solution|unusable",
)
# These outweigh a title that asks how.
_OWN_TROUBLE = _any_of(
    r"(the|my) (problem|issue|trouble) is\b|what (am i|i am|did i) (do|doing) wrong",
    r"(i|we)('m| am| are)? (have|having|facing|met|encountered) (an?|this|some) (problem|issue)",
    r"however,? when (i|we) (run|ran|use|tr[yi])",
)
# Words of failure that report none.
_HARMLESS = _any_of(
    rf"(no|without|any|zero|{_NOT} (get|see|have|encounter) (an?|any)) (\w+ )?"
    r"(errors?|problems?|trouble|issues?)(?!s? (message|code|is|was|appears|shown))",
    r"(typo|average|avg|squared?|mean|top-?\d|localization) errors?\b(?! ?:)",
    r"errors? (rate|function|metric|term|between)|trial and error|(am i|i am|i'm) wrong",
    r"(solved|fixed) (my|the) (problem|issue)",
    r"if (\w+ ){0,3}?(do(es)? ?n'?o?t|fails?|can'?t) \w+|as far as i know[^.?\n]*",
    r"if [^,.?\n]{1,80}(?=, (can|should|will|do|does|how (do|can)) (i|we|it)\b)",
    r"(contain|with|ha(s|ve|ving))s? no (object|label|annotation)|(frames|images) with no \w+",
)
# A question about what could be, or a wish: it runs to the end of its clause.
_ADVICE = _any_of(
    r"((is there|are there) (an?|any)\b|is it (possible|ok|okay|good|better|necessary|wrong|a good)"
    r"|how (do|can|could|should|would) (i|we|you)|how to|can \S+ be\b"
    r"|(?<!what )(should|can|could|must|shall|may) (i|we)\b"
    r"|do (i|we) (need|have)|(will|would) (it|this|that|you get)\b|what (does|is the meaning)"
    r"|it would be|wonder(ing)? (if|whether)|(i|we) do ?n'?o?t (want|need))"
    r"(?:(?!error|fix|solve|fail|crash|abort|rid of|wrong|\bbut\b|however|(,| and) (it|i|the|my)\b)"
    r"[^.?\n]|\.\w){0,200}(?=[,.?\n]|\Z)"
)
_ASKING_TITLE = re.compile(
    r"^\W*(how|what|which|where|when (should|to|will)|is|are|can(?!['’]| ?not)|could(?! not)|"
    r"do(es)?(?! not)|should|will|would|any (plan|way)|idea|add|support|about|understanding)\b"
    r"|question|meaning|purpose|request|feature|suggest|proposal|difference|advice"
    r"|(?<!not )possible|请教|如何"
)
_WHY = re.compile(r"\bwhy\b|how come|为什么")
_SUGGESTING_TITLE = re.compile(
    r"^\W*(purpose|meaning|feature|request|idea|suggestion|proposal)\b|\btypo\b"
)
_SOLVED = _any_of(
    r"^\W*(solved|fixed|resolved)\b|[\[(](solved|fixed|resolved)[\])]|never ?mind|please close",
    r"(works|working|runs) (fine |well |ok )?now\b",
    r"(problem|issue) (is |was )?(now )?(solved|fixed|resolved)",
)
# Too short to be told from console output.
_SOLVED_ALONE = re.compile(r"\W{0,4}(solved|fixed|resolved)\W{0,4}", re.IGNORECASE)
_STILL_OPEN = _any_of(r"but\b|however|still\b|now i\b|another|except")
# A sentence that names an error without reporting it.
_ASIDE = _any_of(
    r"(i|we)('ve| have| had)? (already )?(fixed|solved|resolved|got (past|rid of|around))\b",
    r"so (that )?(i|we) (do|wo) ?n'?o?t (get|see|hit)|(?<!how )(?<!way )to (avoid|prevent)\b",
    r"(in order|so as) (to not|not to)\b",
    r"^(can|could|might) (the|an?) (\w+ ){1,3}(become|turn|go|cause|lead to|result in)\b",
    r"(will|would|might) (i|we|you|one|it|this|that|there) (get|give|cause|run|see|hit|be an?)\b",
    r"what if\b|in case (of|i)\b",
    r"if i (ever )?(get|hit|see)\b|no longer (get|see)|used to (get|see)",
    r"(readme|faq|docs?|documentation|guide|tutorial) (mentions|warns)\b",
    r"(i|we) (do|did) ?n'?o?t (get|see) (a|an|the|any)\b"
    r"(?=[^.,]{0,60}(error|exception|warning|message|crash|fault|memory|nan\b|any ?more|\"))",
)
_SENTENCE = re.compile(r"(?:[^.!?]|[.!?]+(?!\s|$)|[.!?](?=\s+[^A-Za-z]))+[.!?]*")
_CONTRAST = re.compile(r"\b(but|however|yet|still|now|then|only|instead)\b", re.IGNORECASE)


def read_intent(report: Report) -> None:
    messages = [message for run in report.runs for message in run.messages]
    for at, message in enumerate(messages):
        if message.kind == "sentence" and _ASIDE.search(message.text.lower()):
            _mark_asides(message, messages[at + 1 : at + 6])
    _excuse_title(report.title, messages)
    opening = report.runs[0].part if report.runs else 0
    text = "\n".join(
        _without(message.text, message.asides)
        for run in report.runs
        for message in run.messages
        if (message.kind == "sentence" or _SOLVED_ALONE.fullmatch(message.text))
        and (run.part == opening or not _SOLVED.search(message.text.lower()))
    )
    report.intent = _intent(report.title.lower(), text.lower())


def _intent(title: str, text: str) -> Intent:
    if _is_solved(title, text):
        return "solved"
    stated = _without_harmless(text)
    advice = [found.span() for found in _ADVICE.find_all(stated)]
    complaint = _without(stated, advice)
    if _FAILURE.search(complaint) and not _SUGGESTING_TITLE.search(title):
        return "failure"
    if _ASKING_TITLE.search(title) and not _WHY.search(title):
        troubled = _TROUBLE.search(_without_harmless(title)) or _OWN_TROUBLE.search(complaint)
        return "failure" if troubled else "question"
    troubled = _TROUBLE.search(_without_harmless(title) if advice else complaint)
    if troubled or _SYMPTOM.search(complaint):
        return "failure"
    return "question" if advice or title.endswith(("?", "\uff1f")) else "unstated"


def _without_harmless(text: str) -> str:
    return _without(text, [found.span() for found in _HARMLESS.find_all(text)])


def _is_solved(title: str, text: str) -> bool:
    if _SOLVED.search(title):
        return True
    last = [*_SOLVED.find_all(text)][-1:]
    rest = text[last[0].end() :] if last else ""
    return bool(last) and not (_STILL_OPEN.search(rest) or _FAILURE.search(rest))


def _excuse_title(title: str, messages: list[Message]) -> None:
    """A title that names an error reports none when the post only wonders about that error."""
    wanted = title.lower().strip("?!. ")
    if not wanted or not any(message.asides for message in messages):
        return
    heading = [m for m in messages if m.evidence.line == messages[0].evidence.line]
    mentions = [
        not message.asserted or message.is_aside(at)
        for message in messages[len(heading) :]
        if (at := message.text.lower().find(wanted)) >= 0
    ]
    if mentions and all(mentions) and all(m.evidence.origin == "prose" for m in messages):
        for message in heading:
            message.asides = [(0, len(message.text))]
            message.asserted = message.kind == "sentence"


def _mark_asides(paragraph: Message, following: list[Message]) -> None:
    for sentence in _SENTENCE.finditer(paragraph.text):
        if cue := _ASIDE.search(sentence[0].lower()):
            contrast = _CONTRAST.search(sentence[0], cue.end())
            end = sentence.start() + contrast.start() if contrast else sentence.end()
            paragraph.asides.append((sentence.start() + cue.start(), end))
    for quoted in following:
        same_line = quoted.evidence.line == paragraph.evidence.line
        if same_line and quoted.kind != "sentence" and quoted.evidence.origin == "prose":
            quoted.asserted = not paragraph.is_aside(paragraph.text.find(quoted.text[:40]))


def _without(text: str, stretches: list[tuple[int, int]]) -> str:
    for start, end in reversed(stretches):
        text = f"{text[:start]} {text[end:]}"
    return text
