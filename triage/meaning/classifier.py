"""Learns from example sentences, by kernel ridge regression.

It has a closed form, so the same examples always give the same result, in a second or two.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from triage.caching import cached
from triage.meaning.sentence_model import SentenceModel
from triage.meaning.word_index import Vectors, WordIndex, is_chinese, word_parts, words_and_pairs

_IGNORED = 1000  # So much smoothing leaves an example out.
_SHARE_OF_PARTS = 0.6  # Of the likeness by words; the rest is by whole words.
_SHARE_OF_MODEL = 0.6


@dataclass(frozen=True, slots=True)
class Group:
    """Examples that stand for one thing."""

    name: str
    examples: tuple[str, ...]
    failing: tuple[float, ...]  # For each: 1 if it reports a failure, -1 if not, 0 if unclear.
    smoothing: float = 0.3  # The more, the less each of them counts.


class Classifier:
    def __init__(self, groups: Sequence[Group], model: SentenceModel | None) -> None:
        self.names = list(dict.fromkeys(group.name for group in groups))
        self.examples = [(group.name, text) for group in groups for text in group.examples]
        texts = [text for _, text in self.examples]
        self._words, self._parts = WordIndex(texts, words_and_pairs), WordIndex(texts, word_parts)
        self._chinese = np.array([is_chinese(text) for text in texts])
        self._places = np.vstack([_embedded(group, model) for group in groups]) if model else None
        kernel = np.empty((len(texts), len(texts)), np.float32)
        for at, text in enumerate(texts):
            kernel[at] = self._likeness(text, None if self._places is None else self._places[at])
        kernel[np.diag_indices_from(kernel)] += [g.smoothing for g in groups for _ in g.examples]
        owners = [self.names.index(name) for name, _ in self.examples]
        self._to_names = _solved(kernel, np.eye(len(self.names), dtype=np.float32)[owners])
        failing = np.array([value for group in groups for value in group.failing], np.float32)
        kernel[np.diag_indices_from(kernel)] += _IGNORED * (failing == 0)
        self._to_failing = _solved(kernel, failing)

    def likeness(self, texts: Sequence[str], model: SentenceModel | None) -> Vectors:
        """A row for each text, with a column for each example."""
        places = list(model.embed(texts)) if model else [None] * len(texts)
        return np.array([self._likeness(*each) for each in zip(texts, places, strict=True)])

    def scores(self, likeness: Vectors) -> Vectors:
        """A column for each of `names`: near 1 for one of its own examples, near 0 for others."""
        return likeness @ self._to_names

    def failing(self, likeness: Vectors) -> Vectors:
        return likeness @ self._to_failing

    def _likeness(self, text: str, place: Vectors | None) -> Vectors:
        words, parts = self._words.likeness(text), self._parts.likeness(text)
        by_words: Vectors = words + _SHARE_OF_PARTS * (parts - words)
        if place is None or self._places is None:
            return by_words
        # The model knows little Chinese, and finds any two such sentences alike.
        rest = 1 - _SHARE_OF_MODEL
        if is_chinese(text):
            return np.where(self._chinese, by_words, rest**0.5 * by_words)
        # Squared, since any two sentences on darknet are somewhat alike.
        mixed = rest * by_words + _SHARE_OF_MODEL * (self._places @ place) ** 2
        return np.where(self._chinese, rest**0.5 * by_words, mixed)


def _embedded(group: Group, model: SentenceModel) -> Vectors:
    """Kept for each group, so that one new sentence does not cost all the others."""
    depends_on = "\n".join([model.version, *group.examples])
    return cached("examples", depends_on, lambda: model.embed(group.examples), keep=1000)


def _solved(kernel: Vectors, targets: Vectors) -> Vectors:
    """By conjugate gradients, for all columns at once. `np.linalg.solve` would make two copies of
    the kernel in double precision, which is more than a worker's memory."""
    solution, rest = np.zeros_like(targets), targets.copy()
    direction, size = rest.copy(), (rest**2).sum(axis=0)
    goal = size * 1e-7
    while (size > goal).any():
        pushed = kernel @ direction
        step = size / np.maximum((direction * pushed).sum(axis=0), 1e-30)
        solution += step * direction
        rest -= step * pushed
        before, size = size, (rest**2).sum(axis=0)
        direction = rest + size / np.maximum(before, 1e-30) * direction
    return solution
