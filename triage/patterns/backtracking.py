"""Spots regular expressions that could take very long on some line.

A match fails slowly when there are many ways to share one text among the pattern's parts. A repeat
adds ways only if what follows it can start with a character that it could also have taken.
"""

import re
import string
from itertools import takewhile
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from triage.patterns.compiling import syntax_fault

LINE = 1200  # The longest that a report keeps.
MAX_WAYS = 100_000_000  # Two open gaps fit with room to spare.
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
_SINGLE = ("LITERAL", "NOT_LITERAL", "IN", "ANY")

Letters = frozenset[str]


def danger_in(pattern: str) -> str | None:
    """Why `pattern` is invalid or could blow up, if it could."""
    if fault := syntax_fault(pattern):
        return fault
    try:
        ways = _Estimate(pattern).ways(_parser.parse(pattern), frozenset())
    except (RecursionError, OverflowError):
        ways = float("inf")
    if ways <= MAX_WAYS:
        return None
    return (
        "can blow up, as its repeats can share one text in too many ways; "
        "use fewer gaps, bound them as in .{0,40}, and keep repeats out of repeats"
    )


class _Estimate:
    def __init__(self, pattern: str) -> None:
        named = {
            chr(int(code, 16)) for code in re.findall(r"(?<=\\[xuU])[0-9a-fA-F]{2,4}", pattern)
        }
        self._alphabet = "".join({*string.printable, *pattern, *named, *"\0é中٣\u2003"})
        self._letters: dict[str, Letters] = {}

    def ways(self, sequence: Any, after: Letters, ways: float = 1.0) -> float:
        """What follows the sequence starts with one of `after`, and has `ways` of its own."""
        ahead = [after]  # What each of the next characters can be.
        for item in reversed(sequence):
            name = str(item[0])
            if name.startswith("ASSERT"):  # Never entered again when what follows it fails.
                ways += self.ways(item[1][-1], frozenset()) - 1
            elif name in _REPEATS and item[1][:2] == (0, 1):
                ways = self._choice_ways([item[1][-1], []], ahead[0], ways)
            elif name in _REPEATS:
                ways *= self._repeat_ways(item[1][0], min(item[1][1], LINE), item[1][-1], ahead)
            elif parts := _parts(item):
                ways = self._choice_ways(parts, ahead[0], ways)
            ahead = [self._starts([item], ahead[0]), *(ahead[:40] if name in _SINGLE else ())]
        return ways

    def _choice_ways(self, parts: list[Any], after: Letters, ways: float) -> float:
        """Alternatives add up where they can start alike."""
        choices = [(self.ways(part, after, ways), self._starts(part, after)) for part in parts]
        letters = frozenset().union(*(starts for _, starts in choices))
        rivals = (sum(each for each, starts in choices if letter in starts) for letter in letters)
        return max([*rivals, *(each for each, _ in choices)])

    def _repeat_ways(self, least: int, most: int, body: Any, ahead: list[Letters]) -> float:
        own, (shortest, longest) = self._starts(body, frozenset()), body.getwidth()
        each = self.ways(body, ahead[0] | own) * (1 if shortest else 2)  # A round may take nothing.
        # The first character ahead that the repeat cannot take says where it ends.
        deciding = next((letters for letters in ahead if not letters <= own), own)
        if least >= most or not own & ahead[0] or (longest == 1 and not own & deciding):
            return float(each**most)
        # It can end only where the word after it stands.
        word = len([*takewhile(lambda letters: 0 < len(letters) <= 2, ahead)])
        return float(each**most * max((most - least + 1) / max(word, 1), 2))

    def _starts(self, sequence: Any, after: Letters) -> Letters:
        """The characters that a match of the sequence, and then `after`, can start with."""
        for item in reversed(sequence):
            name, parts = str(item[0]), _parts(item)
            if name in _SINGLE:
                after = self._taken_by(item)
            elif name in ("GROUPREF", "FAILURE"):
                after = frozenset(self._alphabet)
            elif parts:
                optional = name.startswith("ASSERT") or (name in _REPEATS and item[1][0] == 0)
                inner = frozenset().union(*(self._starts(part, after) for part in parts))
                after = inner | after if optional else inner
        return after

    def _taken_by(self, item: Any) -> Letters:
        if (key := repr(item)) not in self._letters:
            alone = _parser.SubPattern(_parser.State(), [item])
            found = _compiler.compile(alone, re.IGNORECASE | re.DOTALL).findall(self._alphabet)
            self._letters[key] = frozenset(found)
        return self._letters[key]


def _parts(item: Any) -> list[Any]:
    name, argument = str(item[0]), item[1]
    if name == "BRANCH":
        return list(argument[1])
    if name == "GROUPREF_EXISTS":
        return [argument[1], argument[2] or []]
    if name in (*_REPEATS, "SUBPATTERN", "ASSERT", "ASSERT_NOT"):
        return [argument[-1]]
    return [argument] if name == "ATOMIC_GROUP" else []
