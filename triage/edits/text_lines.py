"""Changes single lines of a text file, and keeps every other byte."""

import locale
import os
import re
import sys

# Darknet hands a path's bytes to the system as they are.
_ENCODING = locale.getencoding() if os.name == "nt" else sys.getfilesystemencoding()
_VALUE = re.compile(r"([^=]*=[ \t]*)[^#]*?([ \t]*(?:#.*)?)")


def as_text(data: bytes) -> str:
    return data.decode(_ENCODING, "surrogateescape")


def as_bytes(text: str) -> bytes:
    try:
        return text.encode(_ENCODING, "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


class Lines:
    """Lines are numbered from 1, and keep their numbers while others come and go."""

    def __init__(self, data: bytes) -> None:
        text = as_text(data)
        self._old: list[str] = re.findall(r"[^\n]*\n|[^\n]+", text)
        self._new: dict[int, list[str]] = {}
        self._ending = "\r\n" if "\r\n" in text else "\n"

    def __getitem__(self, number: int) -> str:
        return self._old[number - 1].rstrip("\r\n")

    def numbered(self) -> list[tuple[int, str]]:
        return [(number, line.rstrip("\r\n")) for number, line in enumerate(self._old, 1)]

    @property
    def changed(self) -> bool:
        return any(lines != [self[number]] for number, lines in self._new.items())

    def replace(self, number: int, *lines: str) -> None:
        """With no lines, it is removed."""
        self._new[number] = list(lines)

    def add_after(self, number: int, line: str) -> None:
        self._new.setdefault(number, [self[number]]).append(line)

    def set_value(self, number: int, value: object) -> None:
        """Of a `key = value # comment` line."""
        found = _VALUE.fullmatch(self[number])
        if found:
            self._new.setdefault(number, [""])[0] = f"{found[1]}{value}{found[2]}"

    def content(self) -> bytes:
        parts = list(self._old)
        for number, lines in self._new.items():
            own = self._old[number - 1].removeprefix(self[number])
            between = own if own.endswith("\n") else self._ending
            parts[number - 1] = between.join(lines) + own if lines else ""
        return as_bytes("".join(parts))
