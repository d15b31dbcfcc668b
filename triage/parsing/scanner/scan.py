"""Finds every statement in a line, even when many lines were pasted as one."""

import heapq
import re
from dataclasses import dataclass

from triage.parsing.scanner.compiler import StatementKind
from triage.parsing.scanner.grammar import Token, compiled, index, longest_parse, regex

MAX_STATEMENT = 1000
# No statement holds a word or a gap this long, and anchors would take quadratic time inside one.
_ENDLESS_WORD = re.compile(r"(?<!\S)\S{300,}")
_ENDLESS_GAP = re.compile(r"\s{200,}")
_FIRST_WORD = re.compile(r"\S+")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Match:
    """A statement's place in a line. It fits every line that differs only in its digits."""

    kind: StatementKind
    start: int
    end: int
    fields: dict[str, list[Span]]
    inner: "Match | None" = None  # Its free text, where that is itself a statement.


@dataclass(frozen=True, slots=True)
class _Parse:
    kind: StatementKind
    start: int
    tokens: list[Token]

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    def spans(self, terminals: frozenset[str]) -> list[tuple[str, Span]]:
        return [(name, (start, end)) for name, start, end in self.tokens if name in terminals]

    def match(self, inner: Match | None = None) -> Match:
        fields: dict[str, list[Span]] = {}
        for terminal, span in self.spans(compiled(self.kind.grammar).fields):
            fields.setdefault(terminal.lower(), []).append(span)
        return Match(self.kind, self.start, self.end, fields, inner)


def scan(line: str) -> list[Match]:
    if len(line) >= 200:
        line = _ENDLESS_WORD.sub(lambda word: " " * len(word[0]), line)
        line = _ENDLESS_GAP.sub(lambda gap: (" \0" * len(gap[0]))[: len(gap[0])], line)
    kinds = index().candidates(line)
    if not kinds:
        return []
    every, strong = _Finder(line, kinds), _Finder(line, [k for k in kinds if not k.weak])
    matches: list[Match] = []
    cursor = 0
    while parse := every.first(cursor, len(line)):
        parse, inner = _cut_short(parse, line, strong)
        matches.append(parse.match(inner.match() if inner else None))
        cursor = parse.end
    return matches


def _cut_short(parse: _Parse, line: str, strong: "_Finder") -> tuple[_Parse, _Parse | None]:
    """Free text ends where another statement begins; otherwise it would swallow its neighbours.

    Where that would leave none, as after "Error:", the other is returned as the inner statement.
    """
    inner = None
    for _, (start, end) in parse.spans(compiled(parse.kind.grammar).free_text):
        # A statement may also stand in the place of optional free text.
        first_word = _FIRST_WORD.match(line, start)
        for earliest in (start, first_word.end() if first_word else end):
            neighbour = strong.first(earliest, end)
            if neighbour is None:
                break
            if tokens := longest_parse(parse.kind, line, parse.start, neighbour.start):
                return _Parse(parse.kind, parse.start, tokens), inner
            inner = inner or neighbour
    return parse, inner


class _Finder:
    """The leftmost statement from a position that only ever moves right."""

    def __init__(self, line: str, kinds: list[StatementKind]) -> None:
        self._line, self._kinds = line, kinds
        self._anchors = [(-1, number) for number in range(len(kinds))]  # A heap of positions.

    def first(self, start: int, stop: int) -> _Parse | None:
        anchors = self._anchors
        while anchors and anchors[0][0] < stop:
            at = anchors[0][0]
            if at < start:
                self._seek(heapq.heappop(anchors)[1], start)
                continue
            parses = []
            here = []
            while anchors and anchors[0][0] == at:
                here.append(heapq.heappop(anchors)[1])
            for number in here:
                kind = self._kinds[number]
                if tokens := longest_parse(
                    kind, self._line, at, min(at + MAX_STATEMENT, len(self._line))
                ):
                    parses.append(_Parse(kind, at, tokens))
                    heapq.heappush(anchors, (at, number))
                else:
                    self._seek(number, at + 1)
            if parses:
                return max(parses, key=_specificity)
        return None

    def _seek(self, number: int, start: int) -> None:
        if found := regex(self._kinds[number].anchor.pattern).search(self._line, start):
            heapq.heappush(self._anchors, (found.start(), number))


def _specificity(parse: _Parse) -> tuple[int, bool, int]:
    """Of two statements that start together, the one that spells out more of the text wins."""
    free = parse.spans(compiled(parse.kind.grammar).free_text)
    spelt_out = parse.end - parse.start - sum(end - start for _, (start, end) in free)
    return spelt_out, not parse.kind.weak, parse.end
