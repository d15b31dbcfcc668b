"""The error record that Windows PowerShell wraps around whatever a program writes to stderr."""

import re

_MARK = "NativeCommandError"
_LONGEST_RECORD = 12
_PROGRAM = re.compile(r"^\S{1,200} : ?")


def without_error_records(text: str) -> str:
    """Keeps the program's own line, and "At line:1 char:1", which tells the shell."""
    if "+" not in text or _MARK not in text:  # One character is found far more quickly.
        return text
    lines = text.split("\n")
    for last, line in enumerate(lines):
        if _MARK in line and line.lstrip().startswith("+ FullyQualifiedErrorId"):
            _remove_record(lines, last)
    return "\n".join(lines)


def _remove_record(lines: list[str], last: int) -> None:
    first = last
    for index in range(last, max(last - _LONGEST_RECORD, -1), -1):
        if _PROGRAM.match(lines[index]):
            lines[index] = _PROGRAM.sub("", lines[index])
            break
        if lines[index].lstrip().startswith("+ "):
            first = index
    lines[first : last + 1] = [""] * (last + 1 - first)
