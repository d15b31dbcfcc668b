"""Deep in a long log, most lines say nothing that their neighbours do not.

A line's shape already shows whether it is an error or holds a NaN. So of the progress lines and the
repeated complaints in a block, only the first and last of each shape are read.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from triage.parsing.layout import Layout, Layouts, masked, shapes_of
from triage.parsing.reader_registry import READERS
from triage.parsing.statement import Statement

_PROGRESS = {"iteration", "hank_iteration", "region", "last_precision"}
_BETWEEN_ITERATIONS = {"weights_saving", "mean_precision"}
_FLOOD = 50  # Lines of one shape in a block.
_SAMPLES = 6
_ENDING = re.compile(r"\.[A-Za-z]{2,4}\W*$")


@dataclass(slots=True)
class Skim:
    lines: list[tuple[int, str]] = field(default_factory=list)  # To read, each with its place.
    passed_over: Counter[str] = field(default_factory=Counter)  # Progress lines, by statement.
    repeats: dict[int, int] = field(default_factory=dict)  # How many unread copies a place has.
    dropped: bool = False  # Messages that differ from those read were passed over.


def skim(text: str, layouts: Layouts, may_skip_progress: bool) -> Skim | None:
    """None if the block holds more than progress and messages, such as the start of a run."""
    if flood := _one_complaint(text, layouts):
        return flood
    data = text.encode("utf-8", "surrogatepass")
    block = masked(data)
    alike = _without_names(block, layouts)
    shapes = alike.split(b"\n")
    counts, result = Counter(shapes), Skim()
    if len(counts) * 4 > len(shapes):
        return None
    last_first, chosen, read_all, floods = shapes[::-1], set[int](), set(), []
    for shape, count in counts.items():
        layout = layouts[shape]
        names = [match.kind.name for piece in layout.pieces for match in piece.matches]
        if (READERS.keys() & names) - _PROGRESS - _BETWEEN_ITERATIONS:
            return None
        ends = shapes.index(shape), len(shapes) - 1 - last_first.index(shape)
        is_read = not READERS.keys().isdisjoint(names)
        if b"\r" in shape or (is_read and not (may_skip_progress and layout.routine)):
            read_all.add(shape)
        elif layout.routine is not None:
            chosen.update(ends)
            result.passed_over.update(dict.fromkeys(names, count))
        elif count < _FLOOD:
            read_all.add(shape)
        else:
            floods.append((ends[0], count))
            chosen.update(end + step for end in ends for step in (-1, 0, 1))
    if read_all:  # With their neighbours in a flood, since an error may take two lines.
        steps = (-1, 0, 1) if floods else (0,)
        chosen.update(at + n for at, s in enumerate(shapes) if s in read_all for n in steps)
    places = sorted(chosen - {-1, len(shapes)})
    lines = _lines_at(places, data, shapes) if alike is block else data.split(b"\n")
    result.lines = [(at, lines[at].decode("utf-8", "surrogatepass")) for at in places]
    for at in places:
        if shapes[at] not in read_all and (routine := layouts[shapes[at]].routine):
            result.passed_over.subtract({match.kind.name for match in routine})
    for first, count in floods:
        copies = min(data.count(lines[first] + b"\n") + data.endswith(lines[first]), count)
        result.repeats[first] = copies - sum(lines[at] == lines[first] for at in places)
        result.dropped |= copies < count
    return result


def _one_complaint(text: str, layouts: Layouts) -> Skim | None:
    """For a block in which only a file's name changes. Counting shows that, without splitting."""
    first = text[: text.find("\n")]
    if "\r" in text or not (around := _around_the_name(first, layouts[shapes_of(first)[0]])):
        return None
    before, after = around
    breaks = text.count("\n")
    if breaks < _FLOOD or not text.endswith(after) or text.count(f"{after}\n{before}") < breaks:
        return None
    last = text[text.rfind("\n") + 1 :]
    unread_copies = text.count(f"{first}\n") - 1 if last == first else 0
    return Skim(
        [(0, first), (breaks, last)], repeats={0: unread_copies}, dropped=unread_copies < breaks - 1
    )


def _lines_at(places: list[int], data: bytes, shapes: list[bytes]) -> dict[int, bytes]:
    """A shape is as long as its line, so the text need not be split as well."""
    lines, start, before = {}, 0, 0
    for at in places:
        start += sum(map(len, shapes[before:at])) + at - before
        lines[at], before = data[start : start + len(shapes[at])], at
    return lines


def _without_names(block: bytes, layouts: Layouts) -> bytes:
    """A complaint about one file after another becomes one shape."""
    patterns = set()
    for start in range(0, len(block), len(block) // _SAMPLES + 1):
        for shape in block[start : start + 2000].split(b"\n")[1:-1][:3]:
            patterns.add(_around_the_name(shape.decode("utf-8", "replace"), layouts[shape]))
    for before, after in sorted(filter(None, patterns)):
        pattern = f"\n{re.escape(before)}[^\n]*{re.escape(after)}(?=\n)"
        same = f"\n{before}a{after}".replace("\\", r"\\")
        block = re.sub(pattern.encode(), same.encode(), b"\n%b\n" % block)[1:-1]
    return block


def _around_the_name(line: str, layout: Layout) -> tuple[str, str] | None:
    """What stands before the file's name, and from its ending on."""
    lead = layout.pieces[0].lead if len(layout.pieces) == 1 and layout.routine is None else None
    name = lead and lead.kind.name not in READERS and Statement(lead, line, 0, "", "log").subject()
    if not (name and (ending := _ENDING.search(name))):
        return None
    before, _, after = line.partition(name)
    return (before, ending[0] + after) if before.strip() else None
