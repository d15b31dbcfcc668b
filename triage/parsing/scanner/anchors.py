"""Derives from a statement's grammar where a parse is worth trying.

Lark cannot skip unknown text, so the terminals that can open the statement, up to the one after
its first keyword, are joined into a regular expression.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lark.grammar import Rule, Symbol

from triage.patterns.keywords import required_words

WORD = re.compile(r"[a-z]{3,}")
# Without a guard, a leading number or path would be retried from each of its characters.
_BEFORE_PATTERN = r"(?<![\w.])"
_BEFORE_LITERAL = r"(?<![A-Za-z0-9_](?=[A-Za-z0-9_]))"

Opening = tuple[str, ...]  # Names of terminals.


@dataclass(frozen=True, slots=True)
class Anchor:
    pattern: str
    phrases: frozenset[frozenset[str]]  # A line that holds it has all the words of one of these,
    substrings: frozenset[str]  # or one of these strings.


@dataclass(frozen=True, slots=True)
class Openings:
    rules: list[Rule]
    patterns: dict[str, str]  # By terminal.
    literals: dict[str, list[str]]  # For the terminals that are a choice of literals.

    def anchor(self, statement: str) -> Anchor:
        openings = sorted(set(self._expand(statement, (), ())))
        phrases: set[frozenset[str]] = set()
        substrings: set[str] = set()
        for opening in openings:
            keyword = next(filter(self._is_keyword, opening), None)
            for literal in map(str.lower, self.literals[keyword]) if keyword else ():
                if words := WORD.findall(literal):
                    phrases.add(frozenset(words))
                else:
                    substrings.add(max(literal.split(), key=len))
            if keyword is None:
                # Every digit is masked as 0, which makes a run of them a string to look for.
                pattern = self._joined([opening])
                needed = required_words(pattern) and required_words(pattern.replace(r"\d", "0"))
                if not needed:
                    raise ValueError(f"the statement {statement} has no literal to be found by")
                substrings.update(re.sub(r"\d", "0", text) for text in needed)
        whole = "|".join(
            (_BEFORE_LITERAL if first in self.literals else _BEFORE_PATTERN)
            + self._joined([*group])
            for first, group in groupby(openings, key=lambda opening: opening[0])
        )
        return Anchor(whole, frozenset(phrases), frozenset(substrings))

    def _joined(self, openings: list[Opening]) -> str:
        """Sorted openings that start alike, with their common start written once."""
        start, rests = f"(?:{self.patterns[openings[0][0]]})", [o[1:] for o in openings]
        if not all(rests):
            return start
        branches = (self._joined([*group]) for _, group in groupby(rests, key=lambda r: r[0]))
        return rf"{start}\s*(?:{'|'.join(branches)})"

    def _is_keyword(self, terminal: str) -> bool:
        choices = self.literals.get(terminal, [""])
        return all(WORD.search(choice.lower()) or not choice.isascii() for choice in choices)

    def _expand(self, name: str, before: Opening, inside: tuple[str, ...]) -> Iterator[Opening]:
        """Each way that rule `name` can continue `before`, leaving out its repeats."""
        for rule in self.rules:
            if rule.origin.name == name and all(
                symbol.name not in (name, *inside) for symbol in rule.expansion
            ):
                yield from self._continue(rule.expansion, before, (*inside, name))

    def _continue(
        self, symbols: Sequence[Symbol], before: Opening, inside: tuple[str, ...]
    ) -> Iterator[Opening]:
        if not symbols or any(map(self._is_keyword, before[:-1])):
            yield before
        elif symbols[0].is_term:
            yield from self._continue(symbols[1:], (*before, symbols[0].name), inside)
        else:
            for opening in self._expand(symbols[0].name, before, inside):
                yield from self._continue(symbols[1:], opening, inside)
