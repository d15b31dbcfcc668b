"""Finds the words that name an error without reporting it: what is feared, avoided or past."""

import re

from triage.model.report import Message, Report
from triage.prose.cues import any_of

# A sentence that names an error without reporting it.
_ASIDE = any_of(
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


def mark_asides(report: Report) -> None:
    messages = [message for run in report.runs for message in run.messages]
    for at, message in enumerate(messages):
        if message.kind == "sentence" and _ASIDE.search(message.text.lower()):
            _mark_asides(message, messages[at + 1 : at + 6])
    _excuse_title(report.title, messages)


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
