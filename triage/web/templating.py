"""The pages' Jinja environment. Every value is escaped, and no template marks one as safe."""

import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from triage.engine.rules.shipped import describe
from triage.rendering import phrases
from triage.store.queries.filters import FILTERS
from triage.web import charts

# What pages call the values of `ruling` and `outcome`.
WORDS = {
    "cause": "Cause named",
    "answer": "Answer named",
    "wrong": "Marked wrong",
    "handled": "Handled",
    "unknown": "Cause unknown",
    "not-darknet": "Not darknet",
    "not-a-failure": "Not a failure",
    "none": "No ruling",
    "worked": "It worked",
    "failed": "It did not help",
    "maintainer": "Needed a maintainer",
    "no-word": "No word yet",
}
_UNITS = (("y", 365 * 86400), ("mo", 30 * 86400), ("d", 86400), ("h", 3600), ("min", 60))


def link(path: str, filters: Mapping[str, object] | None = None, /, **more: object) -> str:
    """`path` with a query of `filters` and `more`. An empty value removes its filter."""
    query = {name: value for name, value in {**(filters or {}), **more}.items() if value}
    return f"{path}?{urlencode(query)}" if query else path


def duration(seconds: float) -> str:
    unit, size = next(((u, size) for u, size in _UNITS if seconds >= 2 * size), ("s", 1))
    return f"{round(max(seconds, 0) / size)} {unit}"


def line_anchor(source: str, line: int | None) -> str:
    return f"line-{zlib.crc32(source.encode(errors='replace')):x}-{line}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


TEMPLATES = Environment(
    loader=PackageLoader("triage.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(
    link=link,
    line_anchor=line_anchor,
    WORDS=WORDS,
    charts=charts,
    phrases=phrases,
    describe=describe,
    FILTERS=FILTERS,
)
TEMPLATES.filters.update(
    number="{:,}".format,
    percent="{:.0%}".format,
    day="{:%Y-%m-%d}".format,
    moment="{:%Y-%m-%d %H:%M} UTC".format,
    age=lambda moment: duration((datetime.now(UTC) - moment).total_seconds()),
    duration=duration,
    counted=counted,
)
TEMPLATES.tests["web_address"] = lambda url: str(url).startswith(("https://", "http://"))
