"""Hides home folders and secrets in what is quoted or stored.

Lines stay where they are and paths keep their form, so redacted text gets the same diagnosis.
"""

import re

from triage.patterns.keywords import required_words

HIDDEN = "REDACTED"
# pjreddie's own home folder is in the stock coco.data, pi marks a Raspberry Pi: both are clues.
_NAME = r"(?!(?:pjreddie|pi|YOUR_NAME)\b)[\w.@-]{1,64}"
_START = r"(?:(?<![\w.:])|(?<=-[IL])|(?<=\w\w:))"
_DISK = r"(?i:sf_|(?:ssd|hdd|nvme|usb|sd[a-z]?|sdcard|disk|drive|data|storage|nas|share)[\d_-]*/)"
UNIX_HOME = rf"{_START}(/home/|/Users/){_NAME}"
# A desktop mounts a disk at /media/USER/DISK, and a person at /media/DISK.
USERS_DISKS = rf"{_START}(/media/)(?!{_DISK}|[\w.@-]+/[^/\s]+\.\w+(?![^\s\"'`])){_NAME}"
WINDOWS_HOME_IN_UNIX = rf"(/mnt/[a-z]/Users/|/cygdrive/[a-z]/Users/){_NAME}"
WINDOWS_HOME = (
    r"\b((?i:[a-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/)))(?!YOUR_NAME|Public\b)"
    r"(?:[\w.@ -]{1,64}(?=[\\/>])|[\w.@-]{1,64})"
)
_SUBSTITUTIONS = [
    *((home, r"\1user") for home in (UNIX_HOME, USERS_DISKS, WINDOWS_HOME_IN_UNIX, WINDOWS_HOME)),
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
