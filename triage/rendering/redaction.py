"""Hides home folders and secrets in what is quoted or stored.

Lines stay where they are and paths keep their form, so redacted text gets the same diagnosis.
"""

import re
from functools import cache

from triage.patterns.keywords import required_words
from triage.rendering.secret_patterns import BY_NAME, BY_SHAPE, HIDDEN, NAME_WORDS, PRIVATE_KEY

# pjreddie's own home folder is in the stock coco.data, pi marks a Raspberry Pi: both are clues.
_NAME = r"(?!(?:pjreddie|pi|YOUR_NAME)\b)[\w.@-]{1,64}"
_START = r"(?:(?<![\w.:])|(?<=-[A-Za-z])|(?<=-isystem)|(?<=\w\w:))"
_DISK = r"(?i:sf_|(?:ssd|hdd|nvme|usb|sd[a-z]?|sdcard|disk|drive|data|storage|nas|share)[\d_-]*/)"
UNIX_HOME = rf"{_START}(/home/|/Users/){_NAME}"
# A desktop mounts a disk at /media/USER/DISK, and a person at /media/DISK.
USERS_DISKS = (
    rf"(?:{_START}|(?<=/run))(/media/)(?!{_DISK}|[\w.@-]+/[^/\s]+\.\w+(?![^\s\"'`])){_NAME}"
)
WINDOWS_HOME_IN_UNIX = rf"(/mnt/[a-z]/Users/|/cygdrive/[a-z]/Users/){_NAME}"
WINDOWS_HOME = (
    r"\b((?i:[a-z]:(?:\\{1,2}|/)Users(?:\\{1,2}|/)))(?!YOUR_NAME|Public\b)"
    r"(?:[\w.@ -]{1,64}(?=[\\/>])|[\w.@-]{1,64})"
)
_SUBSTITUTIONS = [
    *((home, r"\1user") for home in (UNIX_HOME, USERS_DISKS, WINDOWS_HOME_IN_UNIX, WINDOWS_HOME)),
    (r"(?<![\w.@-])(?!pi@|git@)[\w.-]{1,32}@[\w.-]{1,64}(?=:[~/][^\s$#]{0,200}[$#])", "user@host"),
    *BY_SHAPE,
]
_STEPS = [
    *((required_words(pattern) or ("",), pattern, kept) for pattern, kept in _SUBSTITUTIONS),
    *((NAME_WORDS, pattern, kept) for pattern, kept in BY_NAME),
]


def redact(text: str) -> str:
    lowered = text.casefold()
    if "private key" in lowered:
        text = re.sub(PRIVATE_KEY, lambda key: re.sub(r"\S+", HIDDEN, key[0]), text)
    for words, pattern, replacement in _STEPS:
        if any(map(lowered.__contains__, words)):
            text = _compiled(pattern).sub(replacement, text)
    return text


_compiled = cache(re.compile)  # Most replies need few of them.
