"""The part of a reporter's text that is kept: all of a short source, both ends of a long one."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from triage.model.passage import Passage, Unread
from triage.model.report import Evidence

END_CHARACTERS = 60_000  # Kept at each end of a source.
_LINE_COST = 30  # Keeps a source of empty lines bounded too.

Lines = dict[str, dict[int, str]]  # By source, then by line number.


class _Ends:
    def __init__(self) -> None:
        self.head: list[tuple[int, str]] = []
        self.tail: deque[tuple[int, str]] = deque()
        self._head_size = self._tail_size = 0

    def add(self, number: int, line: str) -> None:
        if len(line) > END_CHARACTERS:
            line = f"{line[: END_CHARACTERS // 2]} … {line[-END_CHARACTERS // 2 :]}"
        if self._head_size < END_CHARACTERS:
            self.head.append((number, line))
            self._head_size += len(line) + _LINE_COST
            return
        self.tail.append((number, line))
        self._tail_size += len(line) + _LINE_COST
        while self._tail_size > END_CHARACTERS and len(self.tail) > 1:
            self._tail_size -= len(self.tail.popleft()[1]) + _LINE_COST

    def lines(self) -> dict[int, str]:
        """Passages can share a line: a post's title is also a blank first line of its body."""
        kept: dict[int, str] = {}
        for number, line in (*self.head, *self.tail):
            kept[number] = "\r".join(filter(None, (kept.get(number), line)))
        return kept


class Excerpt:
    def __init__(self, stored: Lines | None = None) -> None:
        self._stored = stored or {}
        self._sources: dict[str, _Ends] = defaultdict(_Ends)

    def add(self, source: str, text: str, first_line: int = 1) -> None:
        for number, line in enumerate(text.removesuffix("\n").split("\n"), first_line):
            self._sources[source].add(number, line.rstrip("\r"))

    def record(self, passages: Iterable[Passage | Unread]) -> Iterator[Passage | Unread]:
        """Keep passages as they go by on their way to the parser."""
        for passage in passages:
            if isinstance(passage, Passage):
                self.add(passage.source, passage.text, passage.line)
            yield passage

    def lines(self, evidence: Iterable[Evidence] = ()) -> Lines:
        """What was kept, and any `evidence` that fell in a source's dropped middle."""
        kept = {name: dict(lines) for name, lines in self._stored.items()}
        kept |= {name: ends.lines() for name, ends in self._sources.items()}
        for cited in evidence:
            if cited.line is not None:
                kept.setdefault(cited.source, {}).setdefault(cited.line, cited.text)
        return {name: dict(sorted(lines.items())) for name, lines in kept.items()}
