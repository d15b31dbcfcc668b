"""Finds the line of a rule's file that a fault is about. TOML parsers keep no positions."""

import re
from dataclasses import dataclass

_FAULT = re.compile(r"(?:(?P<rule>[a-z0-9-]+): (?=[\w.\[\]]+: ))?(?P<field>[a-z][\w.\[\]]*): ")


@dataclass(frozen=True, slots=True)
class Fault:
    message: str
    line: int | None = None


def located(fault: str, file: str, text: str) -> Fault:
    message, lines = fault.removeprefix(f"{file}: "), text.split("\n")
    if stated := re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message):
        line = int(stated[1]) if stated[1] else len(text.rstrip().split("\n"))
        return Fault(message.replace(stated[0], ""), line)
    about, at = _FAULT.match(message), None
    if about and about["rule"]:
        named = _find(lines, rf"id *= *[\"']{about['rule']}[\"']", 0)
        headers = [n for n in range(named or 0) if re.match(r"\s*\[\[ *detect", lines[n])]
        at = headers[-1] if headers else None
    unknown = re.findall(r"unknown field `(\w+)`", message)
    for part in [*(about["field"].split(".") if about else ()), *unknown]:
        name, _, index = part.rstrip("]").partition("[")
        tables = [n for n, line in enumerate(lines) if re.match(rf"\s*\[\[? *{name} *\]", line)]
        places = [*tables[int(index or 0) :], *(_find(lines, rf"{name} *[=.]", n) for n in (at, 0))]
        at = next((place for place in places if place is not None), at)
    if about and about["rule"] and at is not None:  # Its line says more than its detect's id.
        message = message.partition(": ")[2]
    return Fault(message, None if at is None else at + 1)


def _find(lines: list[str], pattern: str, start: int | None) -> int | None:
    found = (n for n in range(start or 0, len(lines)) if re.match(rf"\s*{pattern}", lines[n]))
    return next(found, None)
