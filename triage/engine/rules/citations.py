"""Short citations of upstream source and issues, such as `alexeyab:src/parser.c#L12`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_SHORT = re.compile(r"(?P<name>[a-z-]+)(?::(?P<path>\w\S*)|#(?P<issue>\d+))")


def address_of(source: str) -> str:
    """Anything but a short citation is returned as it is."""
    short = _SHORT.fullmatch(source)
    if not (short and (pinned := _repositories().get(short["name"]))):
        return source
    page = f"issues/{short['issue']}" if short["issue"] else f"blob/{pinned['commit']}/"
    return f"{pinned['address']}/{page}{short['path'] or ''}"


@cache
def _repositories() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("triage.kb").joinpath("sources.toml").read_text(encoding="utf-8"))
