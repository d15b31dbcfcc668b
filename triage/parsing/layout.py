"""How a line divides into statements and unknown text, worked out once for each shape of line.

A shape is a line with its digits masked. The grammars parse the shape and values are taken from
the real line, so lines that differ only in their digits share a layout and are never mixed up.
"""

import re
from dataclasses import dataclass

from triage.model.passage import DOUBTFUL_DIGIT
from triage.parsing.scanner.scan import Match, scan
from triage.prose.line_kinds import LineKind, kind_of_line

_MASK = bytes.maketrans(b"123456789", b"000000000")
_MAX_CACHED_BYTES = 2_000_000
_MAX_CACHED_LINE = 2000
_MEANINGFUL = re.compile(r"\w")
_FLATTENED = 3  # A line with this many statements is a pasted log, not a sentence that quotes one.
_ENTRY_OVERHEAD = 300
# The unknown text next to these is an error of its own.
_BESIDE_UNMARKED_ERRORS = ("darknet_location", "assertion_failed")


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of the line that is kept, or dropped, as one message."""

    start: int
    end: int
    matches: tuple[Match, ...]
    lead: Match | None  # The statement that names the piece; None for unknown text.
    line_kind: LineKind
    kept: bool


@dataclass(frozen=True, slots=True)
class Layout:
    pieces: tuple[Piece, ...]
    line_kind: LineKind  # Of the whole line.
    routine: tuple[Match, ...] | None  # Set when the line is nothing but routine statements.


def masked(data: bytes) -> bytes:
    return data.translate(_MASK)


def shapes_of(text: str) -> list[bytes]:
    return masked(text.encode("utf-8", "surrogatepass")).split(b"\n")


class Layouts(dict[bytes, Layout]):
    """A cache by shape, emptied whenever it outgrows its bound."""

    size = 0

    def __missing__(self, shape: bytes) -> Layout:
        layout = _lay_out(shape.decode("utf-8", "surrogatepass").replace(DOUBTFUL_DIGIT, "0"))
        if len(shape) <= _MAX_CACHED_LINE:
            if self.size > _MAX_CACHED_BYTES:
                self.clear()
                self.size = 0
            self[shape] = layout
            self.size += len(shape) + _ENTRY_OVERHEAD
        return layout


def _lay_out(line: str) -> Layout:
    matches = scan(line)
    pieces = tuple(_pieces(line, matches))
    if pieces and all(p.lead and p.lead.kind.category == "routine" for p in pieces):
        return Layout(pieces, LineKind.MACHINE, tuple(matches))
    if len({match.kind.name for match in matches if not match.kind.weak}) >= _FLATTENED:
        return Layout(pieces, LineKind.MACHINE, None)
    if len(pieces) > 1:
        return Layout(pieces, kind_of_line(_unknown(line, 0, len(line), matches), line, True), None)
    return Layout(pieces, pieces[0].line_kind, None) if pieces else Layout((), LineKind.MACHINE, ())


def _unknown(line: str, start: int, end: int, matches: list[Match]) -> str:
    edges = [start, *(edge for match in matches for edge in (match.start, match.end)), end]
    return " ".join(line[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _pieces(line: str, matches: list[Match]) -> list[Piece]:
    """Unknown text joins the kept statement beside it, so that rules see lines whole."""
    groups: list[tuple[int, list[Match]]] = [(0, [])]
    for match in matches:
        group = groups[-1][1]
        routine = match.kind.category == "routine" and not match.kind.weak
        stands_alone = routine or match.kind.name in _BESIDE_UNMARKED_ERRORS
        if stands_alone or (_is_lead(match) and any(map(_is_lead, group))):
            groups.append((match.start, [match]))
        else:
            group.append(match)
        if stands_alone:
            groups.append((match.end, []))
    ends = [start for start, _ in groups[1:]] + [len(line)]
    return [
        piece
        for (start, group), end in zip(groups, ends, strict=True)
        for piece in _piece(line, start, end, group)
    ]


def _is_lead(match: Match) -> bool:
    return not match.kind.weak or match.kind.category in ("error", "warning")


def _piece(line: str, start: int, end: int, matches: list[Match]) -> list[Piece]:
    unknown = _unknown(line, start, end, matches)
    has_unknown = _MEANINGFUL.search(unknown) is not None
    if not matches and not has_unknown:
        return []
    spoken = [match for match in matches if match.kind.category not in ("setting", "routine")]
    leads = [*filter(_is_lead, matches), *spoken, *([] if has_unknown else matches)]
    line_kind = kind_of_line(unknown, line[start:end], bool(leads))
    kept = bool(spoken) or (has_unknown and not (len(unknown) < 40 and unknown.strip().isdecimal()))
    return [Piece(start, end, tuple(matches), next(iter(leads), None), line_kind, kept)]


def lone_index(text: str) -> int | None:
    """The index of a layer row that something interrupted."""
    first = text.split(maxsplit=1)[0] if text.strip() else ""
    return int(first) if first.isdecimal() and len(first) <= 4 else None
