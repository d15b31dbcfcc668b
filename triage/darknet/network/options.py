"""A section's values, read as darknet reads them: with C's atoi and atof."""

import re

from triage.model.report import Evidence, Section

_ALIASES = {
    "network": "net",
    "conv": "convolutional",
    "deconv": "deconvolutional",
    "conn": "connected",
    "max": "maxpool",
    "avg": "avgpool",
    "local_avg": "local_avgpool",
    "lrn": "normalization",
    "soft": "softmax",
    "silence": "empty",
}
_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,9}")
_REAL = re.compile(r"\s*[+-]?([0-9]{1,9}\.?[0-9]*|\.[0-9]+)")


def kind_of(section: Section) -> str:
    return _ALIASES.get(section.name, section.name)


def word(section: Section, key: str, default: str = "") -> str:
    """The value without a trailing comment."""
    if key not in section.options:
        return default
    return section.options[key].value.partition("#")[0].strip()


def integer(section: Section, key: str, default: int = 0) -> int:
    return _atoi(section.options[key].value) if key in section.options else default


def real(section: Section, key: str) -> float:
    found = _REAL.match(word(section, key))
    return float(found[0]) if found else 0.0


def integers(section: Section, key: str) -> list[int]:
    """A list such as `mask`. As in darknet, a trailing comma adds a zero."""
    value = word(section, key)
    return [_atoi(item) for item in value.split(",")] if value else []


def count(section: Section, key: str) -> int:
    """How many values a list such as `anchors` really holds."""
    return sum(bool(item.strip()) for item in word(section, key).split(","))


def lines(section: Section, *keys: str) -> list[Evidence]:
    """The lines that set these keys; the section's header if it sets none of them."""
    found = [section.options[key].evidence for key in keys if key in section.options]
    return found or [section.evidence]


def _atoi(text: str) -> int:
    found = _INTEGER.match(text)
    return int(found[0]) if found else 0
