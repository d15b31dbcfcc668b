"""People also name the set-up where it works. That one is not the set-up of the failure."""

import re
from collections.abc import Iterable

from triage.model.report import Message

_CLAUSE = (
    r"(?:(?!\b(?:but|however|while|though|yet|and now|whereas)\b)(?:[^.,;!?]|\.(?=\w))){0,120}"
)
_PRAISE = ("well", "fine", "ok", "perfectly", "great", "correctly", "successfully")
_WORKS_THERE = re.compile(
    r"(?<!not )(?<!n't )\b(?:work|run|ran|buil|compil|train)\w* (?:(?:just|very) )?"
    rf"(?:{'|'.join(_PRAISE)}|without (?:\w+ ){{1,2}}?) ?"
    rf"(?:on|with|in|under|using) {_CLAUSE}"
    r"(?=[\s\S]*\b(?:but|however|while|though|yet|now|then)\b)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.;!?]\s|\b(?:but|however|while|whereas)\b", re.IGNORECASE)
_ABOUT_ELSEWHERE = re.compile(
    r"(?<!not )(?<!n't )\b(work|run|ran|train)\w* (just |very )?(fine|well|ok|perfectly|great)\b"
    r"|\b(no|without) (problem|issue|trouble)|\b(previous|readme|upgraded from)",
    re.IGNORECASE,
)


def without_other_setups(message: Message) -> str:
    lowered = message.text.lower() if message.kind == "sentence" else ""
    praised = any(map(lowered.__contains__, (*_PRAISE, "without")))  # Far quicker than the pattern.
    return _WORKS_THERE.sub("", message.text) if praised else message.text


def own_clauses(lines: Iterable[str]) -> str:
    """Stricter: without any clause that speaks of something working, or of an earlier machine."""
    clauses = (clause for line in lines for clause in _CLAUSE_END.split(line))
    return "\n".join(clause for clause in clauses if not _ABOUT_ELSEWHERE.search(clause))
