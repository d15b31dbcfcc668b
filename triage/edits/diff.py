"""Shows an edit: each changed line for a few files, and a count of the rest."""

import os
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, zip_longest

from triage.edits.draft import Change
from triage.edits.edit import Edit

FILES_SHOWN = 3
LINES_SHOWN = 12
_COMPARED = 400  # Lines from the first difference on: comparing a whole list would take minutes.
_WIDTH = 150


def describe(edit: Edit, changes: list[Change]) -> Iterator[str]:
    yield f"Guess: {edit.what}" if edit.doubt else edit.what
    if edit.doubt:
        yield f"  {edit.doubt}"
    for change in changes[:FILES_SHOWN]:
        yield f"  {os.path.normpath(change.path)}{' (new)' * (change.before is None)}"
        lines = list(islice(_changed_lines(change), LINES_SHOWN + 1))
        yield from (f"  {line[:_WIDTH]}" for line in lines[:LINES_SHOWN])
        yield from ["        ... and more lines"] * (len(lines) > LINES_SHOWN)
    if (others := len(changes) - FILES_SHOWN) > 0:
        yield f"  ... and {others:,} more file{'s' * (others > 1)}"


def _changed_lines(change: Change) -> Iterator[str]:
    old, new = (
        content.splitlines(keepends=True) for content in (change.before or b"", change.after)
    )
    same_ending = old[:1] and new[:1] and old[0].endswith(b"\r\n") and new[0].endswith(b"\r\n")
    for start, removed, added in _differences(old, new):
        for sign, lines in (("-", removed), ("+", added)):
            for number, line in enumerate(lines, start + 1):
                yield f"{number:>5} {sign} {_visible(line.rstrip() if same_ending else line)}"


def _differences(
    old: list[bytes], new: list[bytes]
) -> Iterator[tuple[int, list[bytes], list[bytes]]]:
    unlike = (at for at, (one, other) in enumerate(zip_longest(old, new)) if one != other)
    if len(old) == len(new):
        yield from ((at, [old[at]], [new[at]]) for at in unlike)
        return
    first = next(unlike)
    old, new = old[first : first + _COMPARED], new[first : first + _COMPARED]
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        at_the_cut = _COMPARED in (end, new_end) and (start or new_start)
        if kind != "equal" and not at_the_cut:
            yield first + start, old[start:end][: LINES_SHOWN // 2 + 1], new[new_start:new_end]


def _visible(line: bytes) -> str:
    """With what an editor would hide: carriage returns, zero bytes and a byte-order mark."""
    text = line.removesuffix(b"\n").decode(errors="backslashreplace").replace("\t", " ")
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
