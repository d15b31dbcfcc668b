"""The words that a pattern needs, so that it is tried only on texts that hold one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from re import _parser as regex_parser
from typing import Any

_REPEATS = ("MAX_REPEAT", "MIN_REPEAT")
_WORD = re.compile(r"[a-z]+")
_ENDING = 4
_REMEMBERED_WORDS = 20_000


class KeywordIndex:
    """Finds which of many keywords a text holds, at a cost that barely grows with their number.

    A keyword is filed under the end of its longest word, which lies in a word of the text.
    """

    def __init__(self, keywords: Iterable[str]) -> None:
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for keyword in keywords:
            longest = max(_WORD.findall(keyword), key=len, default="")
            self._by_ending[longest[-_ENDING:]].append(keyword)
        self._suggested_by = lru_cache(_REMEMBERED_WORDS)(self._look_up)

    def present_in(self, lowered: str) -> list[str]:
        suggested = set(self._by_ending.get("", ()))
        suggested.update(*map(self._suggested_by, set(_WORD.findall(lowered))))
        return [keyword for keyword in suggested if keyword in lowered]

    def _look_up(self, word: str) -> list[str]:
        parts = {word[at : at + size] for size in range(1, _ENDING + 1) for at in range(len(word))}
        return [
            keyword for part in self._by_ending.keys() & parts for keyword in self._by_ending[part]
        ]


def required_words(pattern: str) -> tuple[str, ...]:
    """Lower-case strings, one of which is in every text that `pattern` matches; () if none is."""
    return tuple(sorted(_required(regex_parser.parse(pattern))))


class Guarded:
    """A pattern for lower-case text, used only when one of the words that it needs is there."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return required_words(self._pattern) or ("",)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern, re.MULTILINE)

    def find_all(self, text: str) -> Iterator[re.Match[str]]:
        possible = any(map(text.__contains__, self._words))
        return self._compiled.finditer(text) if possible else iter(())

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.find_all(text), None)


def _required(sequence: Any) -> set[str]:
    choices: list[set[str]] = []
    literal = ""
    items: list[Any] = [*sequence, (None, None)]  # The extra item ends the last literal.
    for operation, argument in items:
        name = str(operation)
        if name == "LITERAL":
            literal += chr(argument).lower()
            continue
        if literal:
            choices.append({literal})
            literal = ""
        if name == "SUBPATTERN" or (name in _REPEATS and argument[0] > 0):
            choices.append(_required(argument[-1]))
        elif name == "BRANCH":
            branches = [_required(branch) for branch in argument[1]]
            choices.append(set().union(*branches) if all(branches) else set())
    return max(filter(None, choices), key=lambda words: min(map(len, words)), default=set())
