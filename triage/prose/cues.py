"""The few words that settle something by themselves. All else is matched by examples."""

import re

from triage.model.report import Report
from triage.patterns.keywords import Guarded
from triage.prose.claims import asserted


def any_of(*patterns: str) -> Guarded:
    """Patterns for lower-case text, each tried only where a word starts."""
    return Guarded(rf"(?<![a-z])(?:{'|'.join(patterns)})")


_SOLVED = any_of(
    r"^\W*(solved|fixed|resolved)\b|[\[(](solved|fixed|resolved)[\])]|never ?mind|please close",
    r"(works|working|runs) (fine |well |ok )?now\b",
    r"(problem|issue) (is |was )?(now )?(solved|fixed|resolved)",
)
# Too short to be told from console output.
_SOLVED_ALONE = re.compile(r"\W{0,4}(solved|fixed|resolved)\W{0,4}", re.IGNORECASE)
_STILL_OPEN = any_of(r"but\b|however|still\b|now i\b|another|except")
_NOT = r"(?:not|[a-z]+n['’]t|(?:do|does|did|ca|wo)nt|cannot|never|unable to)"
_CRASH = any_of(
    r"[a-z]*(error|exception)(?!s? (rate|function|metric|term))|fail|crash|abort|assert",
    r"seg(mentation)?[ -]?fault|core dump|hang(s|ing)\b|freezes|killed\b",
    rf"{_NOT} (\w+ ){{0,2}}?(work|run|start|buil[dt]|compil|load|open)",
    r"\w{0,20}?(错误|报错|失败|出错|崩溃|无法|不了)|오류|에러|エラー|ошибк|erreur|fehler",
)
_NO_CRASH = any_of(
    r"(no|without|any|[a-z]*n['o]t (get|see|have) an?y?) (\w+ )?errors?\b(?! (message|code))",
    r"(average|avg|squared?|mean|locali[sz]ation|top-?\d|trial and) errors?\b(?! ?:)",
)
_POOR_RESULT = any_of(
    rf"{_NOT} (\w+ ){{0,2}}?detect|no (detection|box|output|result|prediction)",
    r"(very|too|so|really) slow|\w{0,20}?[测别]不[到出]",
)
_REQUEST = re.compile(
    r"(?i)\W*(feature[ -]request|enhancement\W*[:\])]|please add\b|功能(请求|建议))"
)


def is_a_request(title: str) -> bool:
    return _REQUEST.match(title) is not None


def names_a_poor_result(text: str) -> bool:
    return _POOR_RESULT.search(text.lower()) is not None


def names_a_crash(text: str) -> bool:
    text = text.lower()
    harmless = [range(*found.span()) for found in _NO_CRASH.find_all(text)]
    starts = (found.start() for found in _CRASH.find_all(text))
    return any(not any(start in span for span in harmless) for start in starts)


def says_solved(report: Report) -> bool:
    """In the title, or as the last word of the opening post."""
    if _SOLVED.search(report.title.lower()):
        return True
    text = "\n".join(
        asserted(message).lower()
        for run in report.runs
        for message in run.messages
        if (message.kind == "sentence" or _SOLVED_ALONE.fullmatch(message.text))
        and (run.part == report.runs[0].part or not _SOLVED.search(message.text.lower()))
    )
    last = [*_SOLVED.find_all(text)][-1:]
    rest = text[last[0].end() :] if last else ""
    return bool(last) and not (_STILL_OPEN.search(rest) or names_a_crash(rest))
