"""Reads the user's text files as they meant them, and notes what darknet would trip over."""

import codecs
import locale
import os
from pathlib import Path

from triage.darknet.findings.in_project import TextFileSavedWrongly
from triage.doctor.examination import Examination, Tally, probed
from triage.errors import InputError

MAX_LIST_BYTES = 1024**3
MAX_SETTINGS_BYTES = 16 * 1024**2
_MARKS = {
    codecs.BOM_UTF8: ("utf-8-sig", "bom"),
    codecs.BOM_UTF32_LE: ("utf-32", "wide"),
    codecs.BOM_UTF16_LE: ("utf-16", "wide"),
    codecs.BOM_UTF16_BE: ("utf-16", "wide"),
}
DESCRIPTIONS = {
    "bom": "starts with a byte-order mark",
    "wide": "is saved as UTF-16",
    "crlf": "has Windows line endings (CRLF)",
    "cr": "has bare carriage returns for line endings",
}


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and `bom` or `wide` if it is saved in a way that darknet cannot read."""
    for mark, (encoding, fault) in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace"), fault
    for encoding, high_bytes in (("utf-16-le", data[1:8:2]), ("utf-16-be", data[0:8:2])):
        if high_bytes == bytes(4) and data[:8].count(0) == 4:
            return data.decode(encoding, errors="replace"), "wide"
    # Darknet hands a path's bytes to the system as they are.
    if os.name == "nt":
        return data.decode(locale.getencoding(), errors="replace"), None
    return os.fsdecode(data), None


class TextFiles:
    def __init__(self) -> None:
        self._faults = Tally()
        self._faulty: list[Path] = []

    def read(self, path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
        """With plain line endings. Raises InputError."""
        try:
            if path.stat().st_size > limit:
                raise InputError(f"{path}: larger than {limit // 1024**2:,} MiB")
            text, saved_as = decode(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if "\0" in text:
            raise InputError(f"{path}: not a text file")
        faults = {saved_as: 0} if saved_as else {}
        if "\r" in text:
            faults["crlf" if "\r\n" in text else "cr"] = text.index("\r")
        if faults and path not in self._faulty:
            self._faulty.append(path)
            for fault, at in faults.items():
                line = text.count("\n", 0, at) + 1
                self._faults.add(fault, probed(path, f"{path.name} {DESCRIPTIONS[fault]}", line))
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def record(self, examination: Examination) -> None:
        self._faults.record(examination, TextFileSavedWrongly([*map(str, self._faulty)]))


def lines_of(text: str) -> list[str]:
    """As darknet counts them: only a line feed ends one, and the last needs none."""
    return text.removesuffix("\n").split("\n") if text else []
