"""How alike a text is to each example by its words and their parts (TF-IDF). It needs no model."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
_WORD = re.compile(r"[a-z]+|\d+|[^\W\x00-\x7f]")  # In Chinese, each character counts as one.
_CHINESE = re.compile("[\u4e00-\u9fff]+")


def words_and_pairs(text: str) -> list[str]:
    words = _words(text)
    return [*words, *map(" ".join, pairwise(words))]


def word_parts(text: str) -> list[str]:
    """They let a misspelt or inflected word still match."""
    padded = [f" {word} " for word in _words(text) if word.isascii()]
    parts = [w[at : at + n] for w in padded for n in (3, 4, 5) for at in range(len(w) - n + 1)]
    runs = _CHINESE.findall(text)  # Its words have no spaces, and mostly two characters.
    return parts + [r[at : at + n] for r in runs for n in (2, 3) for at in range(len(r) - n + 1)]


def is_chinese(text: str) -> bool:
    return sum(map(len, _CHINESE.findall(text))) > len(re.findall("[a-z]+", text.lower()))


def _words(text: str) -> list[str]:
    return ["9" if len(w) > 1 and w.isdigit() else w for w in _WORD.findall(text.lower())]


class WordIndex:
    def __init__(self, examples: Sequence[str], terms_of: Callable[[str], list[str]]) -> None:
        self._terms_of, self._size = terms_of, len(examples)
        holders = Counter(term for text in examples for term in set(terms_of(text)))
        self._rarity = {
            term: 1 + math.log((1 + self._size) / (1 + n)) for term, n in holders.items()
        }
        # Each term's examples lie side by side in two arrays, which are small and quick to load.
        starts = dict(zip(holders, accumulate(holders.values(), initial=0), strict=False))
        self._spans = {term: (start, start + holders[term]) for term, start in starts.items()}
        self._examples = np.empty(holders.total(), np.int32)
        self._values = np.empty(holders.total(), np.float32)
        for number, text in enumerate(examples):
            for term, weight in self._weights(text).items():
                self._examples[starts[term]], self._values[starts[term]] = number, weight
                starts[term] += 1

    def likeness(self, text: str) -> Vectors:
        """The cosine with each example."""
        cosines = np.zeros(self._size, np.float32)
        for term, weight in self._weights(text).items():
            span = slice(*self._spans[term])
            cosines[self._examples[span]] += weight * self._values[span]
        return cosines

    def _weights(self, text: str) -> dict[str, float]:
        counts = Counter(term for term in self._terms_of(text) if term in self._rarity)
        weights = {term: (1 + math.log(n)) * self._rarity[term] for term, n in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}
