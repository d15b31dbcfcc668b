"""Finds the build commands that the reporter typed."""

import re
from collections.abc import Iterator

from triage.darknet.command.splitting import Line, split_line
from triage.model.report import Report

_PROMPT = r"(?:^|[$#>] ?|^!|`|&& |; )"
_LEAD = r"""(?:sudo |[A-Z_]+=(?:"[^"]*"|\S*) )*"""
_OF_MAKE = r"(?: (?:-|clean|all|package|install|\w+=|[&|>2]).*|\s*$|[`;].*)"
_STARTS = {
    "make": re.compile(rf"{_PROMPT}(?=({_LEAD}make{_OF_MAKE}))"),
    "cmake": re.compile(rf"""{_PROMPT}(?=({_LEAD}cmake ["']?[-.].*))"""),
    "vcpkg": re.compile(rf"(?:{_PROMPT}|-File )(?=(\S*build\.ps1(?: -.*|\s*$)))"),
}
_NO_CONFIGURING = {"--build", "--install", "--version", "-E"}


def typed_lines(report: Report, tool: str, shell: str) -> Iterator[Line]:
    """In the report's order. A sentence counts only for what it has in backticks."""
    for run in report.runs:
        texts = [
            " ".join(re.findall("`[^`]+`", m.text)) if m.kind == "sentence" else m.text
            for m in run.messages
            if m.kind in ("output", "sentence")
        ]
        for text in [*texts, run.command.value if run.command else ""]:
            if "make" in text or "build.ps1" in text:
                yield from (split_line(found[1], shell) for found in _STARTS[tool].finditer(text))


def last_build(report: Report, tool: str, shell: str) -> Line | None:
    """The last one that builds or configures, rather than cleans."""
    if tool not in _STARTS:
        return None
    lines = typed_lines(report, tool, shell)
    building = [line for line in lines if {"clean", *_NO_CONFIGURING}.isdisjoint(line.words)]
    return building[-1] if building else None


def build_folder(report: Report, shell: str) -> str | None:
    """CMake's, as typed, from where the reporter stands."""
    for line in typed_lines(report, "cmake", shell):
        if line.words[1:2] == ("--build",) and len(line.words) > 2:
            return line.words[2].typed
    return "." if any(typed_lines(report, "make", shell)) else None
