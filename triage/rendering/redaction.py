"""Hides home folders and secrets in what is quoted or stored.

Lines stay where they are and paths keep their form, so redacted text gets the same diagnosis.
"""

import re

from triage.patterns.keywords import required_words

HIDDEN = "REDACTED"
_SUBSTITUTIONS = [
    # pjreddie's own home folder is in the stock coco.data, pi marks a Raspberry Pi: both are clues.
    (r"(?<![\w.])(/home/|/Users/|/media/)(?!(?:pjreddie|pi)\b)[\w.@-]{1,64}", r"\1user"),
    (r"(/mnt/[a-z]/Users/|/cygdrive/[a-z]/Users/)[\w.@-]{1,64}", r"\1user"),
    (
        r"(?i)\b([a-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/))(?:[\w.@ -]{1,64}(?=[\\/>])|[\w.@-]{1,64})",
        r"\1user",
    ),
    (r"(?<![\w.@-])(?!pi@|git@)[\w.-]{1,32}@[\w.-]{1,64}(?=:[~/][^\s$#]{0,200}[$#])", "user@host"),
    (r"(://)[^\s/@]{1,200}(?:@[^\s/@]{1,100})?@", rf"\1{HIDDEN}@"),
    (
        r"(?i)((?<![a-z])(?:token|api_?key|secret|passw(?:or)?d|pwd|jwt|signature|sig)=|[?&]key=)"
        r"[^\s&\"'<>)`]+",
        rf"\1{HIDDEN}",
    ),
    (r"(?i)\b(Bearer |Authorization: (?:token|Basic) )[\w.=+/-]{12,}", rf"\1{HIDDEN}"),
    (
        r"\b(?:gh[pousr]_[\w.-]{20,}|github_pat_\w{20,}|AKIA[A-Z0-9]{16}|hf_[A-Za-z0-9]{30,}"
        r"|xox[abprs]-[\w-]{10,}|AIza[\w-]{35}|sk-[\w-]{20,}|glpat-[\w-]{20,})",
        HIDDEN,
    ),
]
_COMPILED = [
    (required_words(pattern) or ("",), re.compile(pattern), replacement)
    for pattern, replacement in _SUBSTITUTIONS
]


def redact(text: str) -> str:
    lowered = text.casefold()
    for words, pattern, replacement in _COMPILED:
        if any(map(lowered.__contains__, words)):
            text = pattern.sub(replacement, text)
    return text
