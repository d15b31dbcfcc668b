"""Whether a reporter says that our advice worked. Whatever is unclear counts as neither."""

import re
from typing import Literal

Said = Literal["worked", "failed"]

_NOT = r"(?:not|\w+n['’]t|didnt|doesnt|dont|isnt|never)"
_NOT_THEIR_WORDS = re.compile(r"(?ms)^ {0,3}```.*?(?:^ {0,3}```|\Z)|^ {0,3}>[^\n]*|`[^`\n]*`")
_CLAUSE = re.compile(r"[^.!?\n。！？]+[.!?。！？]?")
_NOT_YET = re.compile(
    r"\b(if|whether|hope\w*|will|would|should|might|maybe|once|unless|yet|used to|before)\b"
    r"|\blast \w+|'ll\b|如果|希望|试试|以前|之前"
)
_FAILED = re.compile(
    rf"\b{_NOT} (?:seem to |really |been )?"
    r"(?:help|fix|solv|resolv|chang\w+ any|mak\w+ (?:a|any) diff)"
    rf"|\b(?:that|this|it|fix|advice|suggestion|but|still)\b(?: \w+)? ?{_NOT} work"
    rf"|^\W*(?:no\W+|sorry\W+)?(?:did |does )?{_NOT} work"
    r"|\bno (?:luck|change|effect|difference|improvement|success)\b"
    r"|\bnothing (?:has )?(?:changed|helped|worked)"
    r"|\bsame (?:error|problem|issue|result|crash|thing)"
    r"|\b(?:problem|error|issue) (?:persists|remains)"
    r"|\bstill (?:the same|fail|crash|happen|broken|there|stuck|get|hav\w+ th|see|out of)"
    r"|没有?(?:用|效果|解决)|不管用|(?:还是|仍然|依然)(?:不|一样|报|同样|会|这)"
)
_WORKED = re.compile(
    r"\b(?:that|this|it|fix|advice|suggestion|solution)(?: \w+ly)? (?:has )?"
    r"(?:work(?:ed|s)|helped|fixed|solved|did (?:it|the trick))"
    r"|\b(?:works|working|runs|running|trains|training|builds|compiles) (?:\w+ )?now\b"
    r"|\bnow (?:it|everything|training)(?:'s| is)? (?:works|working|runs|running|fine|trains)"
    r"|\b(?:problem|issue|error) (?:is |was |has been )?(?:now )?(?:solved|fixed|resolved|gone)"
    r"|^\W*(?:thanks?(?: you)?\W+|yes\W+)?(?:solved|fixed|worked|works)\b"
    r"(?! (?:on|with|for \w+ but|in)\b)"
    r"|\bthat was (?:it|the (?:problem|cause|issue))|解决了|已解决|可以了|成功了|有用"
)
_ELSEWHERE = re.compile(r"\bworks? (?:\w+ )?(?:on|with|in|when|only)\b")
_THEIR_OWN_WAY = re.compile(
    r"\b(myself|my own|instead|never ?mind|nvm|turn(s|ed) out|another way)\b|自己解决"
)
_NEW_TROUBLE = re.compile(r"\b(?:another|different|new) (?:error|problem|issue)")


def what_they_say(comment: str) -> Said | None:
    """Their last clear statement counts."""
    words = _NOT_THEIR_WORDS.sub(" ", comment[:5000]).lower()
    said: Said | None = None
    for clause in _CLAUSE.findall(words):
        if clause.endswith(("?", "？")) or _NOT_YET.search(clause):
            continue
        failed, worked = _FAILED.search(clause), _WORKED.search(clause)
        if worked and (_ELSEWHERE.search(clause) or re.search(_NOT, worked[0])):
            worked = None
        if failed and not (worked and worked.start() >= failed.end()):
            if _NEW_TROUBLE.search(clause):
                continue
            said = "failed"
        elif worked:
            said = "worked"
    return None if said == "worked" and _THEIR_OWN_WAY.search(words) else said
