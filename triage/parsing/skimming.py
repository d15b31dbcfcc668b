"""Deep in a training log, most lines say nothing that their neighbours do not.

A line's shape already shows whether it is an error or holds a NaN. So of the progress lines in a
block, only the first and last of each shape are read, and the others are counted.
"""

from collections import Counter
from dataclasses import dataclass

from triage.parsing.layout import Layouts
from triage.parsing.reader_registry import READERS

_PROGRESS = {"iteration", "hank_iteration", "region", "last_precision"}
_BETWEEN_ITERATIONS = {"weights_saving", "mean_precision"}


@dataclass(frozen=True, slots=True)
class Skim:
    lines: list[int]  # The places of the lines to read.
    passed_over: Counter[str]  # By statement.


def skim(shapes: list[bytes], layouts: Layouts) -> Skim | None:
    """None if the block holds anything but training, such as the start of another run."""
    passed_over: Counter[str] = Counter()
    read_all = set()
    for shape, count in Counter(shapes).items():
        layout = layouts[shape]
        names = [match.kind.name for piece in layout.pieces for match in piece.matches]
        if (READERS.keys() & names) - _PROGRESS - _BETWEEN_ITERATIONS:
            return None
        if layout.routine is None or b"\r" in shape:
            read_all.add(shape)
        else:
            for name in names:
                passed_over[name] += max(count - 2, 0)
    places = range(len(shapes))
    chosen = {
        *dict(zip(shapes, places, strict=True)).values(),
        *dict(zip(reversed(shapes), reversed(places), strict=True)).values(),
    }
    if read_all:
        chosen.update(place for place, shape in enumerate(shapes) if shape in read_all)
    return Skim(sorted(chosen), passed_over)
