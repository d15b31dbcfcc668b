"""An error's shape: its text with what differs between reporters masked."""

import re

from triage.model.report import Message

MAX_SHAPE = 200
_TELLING_LETTERS = 10
PATH, NUMBER = "<path>", "<n>"
_TOKEN = re.compile(r"""[^\s'"`‘’“”()\[\]<>,;=]+""")
_FILE = re.compile(
    r".*[^\W\d].*[/\\]|.*[/\\].*[^\W\d]|.+\.(?:[ch](?:pp|c|u|uh)?|o|obj|py|cfg|data|names|txt|list"
    r"|weights|backup|jpe?g|png|bmp|mp4|avi|exe|cmake|vcxproj|prototxt|caffemodel)$",
    re.IGNORECASE,
)
_LINE_SUFFIX = re.compile(r"(?::\d+)*[:.]?$")
_NUMBER = re.compile(r"(?<![A-Za-z\d])(?:0x[\da-fA-F]+|\d+(?:\.\d+)*)")


def shape_of(error: Message) -> str:
    """Of the message proper, without its prefix or a stale errno, if that says enough alone."""
    detail = masked(error.detail) if error.detail in error.text else ""
    telling = len(re.sub(rf"{PATH}|{NUMBER}|\W", "", detail)) >= _TELLING_LETTERS
    return (detail if telling else masked(error.text)).removesuffix(" (core dumped)")


def masked(text: str) -> str:
    """Digits inside a name stay, as they tell one error from another: C2065, LNK2019."""
    line = " ".join(text[: MAX_SHAPE * 5].split())
    return _NUMBER.sub(NUMBER, _TOKEN.sub(_mask_path, line))[:MAX_SHAPE].rstrip()


def _mask_path(token: re.Match[str]) -> str:
    name = _LINE_SUFFIX.sub("", token[0], count=1)
    looks_like_file = _FILE.match(name[-80:]) and name.lower() != "i/o"
    return PATH + token[0][len(name) :] if looks_like_file else token[0]
