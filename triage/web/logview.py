"""Lays out a reporter's text: evidence marked, and long stretches without any folded away."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from triage.model.assessment import Assessment
from triage.rendering.phrases import printable
from triage.store.text.documents import cited, roles
from triage.store.text.excerpts import Lines

ByLine = dict[int | None, list[str]]
CONTEXT = 8  # Lines shown around evidence, and at each end.
LONG_LINE = 200  # In a longer one, such as a log that lost its newlines, only the words are marked.


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    pieces: list[tuple[str, bool]]  # Text, and whether it is marked.
    cited: bool
    dropped_before: int  # Lines above it that were not stored.
    shows: list[str]  # The titles of what rests on it.


@dataclass(frozen=True, slots=True)
class Stretch:
    folded: bool
    lines: list[Line]


def lay_out(sources: Lines, assessment: Assessment) -> dict[str, list[Stretch]]:
    quotes: dict[str, ByLine] = defaultdict(lambda: defaultdict(list))
    for evidence in cited(assessment):
        quotes[evidence.source][evidence.line].append(printable(evidence.text).strip())
    shows: dict[str, ByLine] = defaultdict(lambda: defaultdict(list))
    for _, found in roles(assessment):
        for source, line in {(evidence.source, evidence.line) for evidence in found.evidence}:
            shows[source][line].append(found.title)
    laid_out = {name: _stretches(text, quotes[name], shows[name]) for name, text in sources.items()}
    return {name: stretches for name, stretches in laid_out.items() if stretches}


def _stretches(texts: dict[int, str], quotes: ByLine, shows: ByLine) -> list[Stretch]:
    lines: list[Line] = []
    previous, previous_blank = 0, True
    for number, text in texts.items():
        text = "\n".join(printable(piece.expandtabs()) for piece in text.split("\r")).rstrip()
        # Shorter gaps are Markdown that intake removed, such as the edges of a code fence.
        dropped = number - previous - 1 if lines and number - previous > CONTEXT else 0
        if text or not previous_blank or dropped:
            marks = quotes.get(number, [])
            lines.append(Line(number, _pieces(text, marks), bool(marks), dropped, shows[number]))
        previous, previous_blank = number, not text
    anchors = [0, len(lines) - 1, *(place for place, line in enumerate(lines) if line.cited)]
    near = {place + step for place in anchors for step in range(-CONTEXT, CONTEXT + 1)}
    runs = groupby(enumerate(lines), key=lambda placed: placed[0] not in near)
    grouped = [(far, [line for _, line in run]) for far, run in runs]
    return [Stretch(far and len(run) > CONTEXT, run) for far, run in grouped]


def _pieces(text: str, quotes: list[str]) -> list[tuple[str, bool]]:
    found = sorted((text.find(quote), quote) for quote in quotes if quote and quote in text)
    if len(text) <= LONG_LINE or not found:
        return [(text, bool(quotes))]
    pieces, done = [], 0
    for start, quote in found:
        start, end = max(start, done), max(start + len(quote), done)
        pieces += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [piece for piece in [*pieces, (text[done:], False)] if piece[0]]
