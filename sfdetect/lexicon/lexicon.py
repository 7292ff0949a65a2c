"""The words that a model knows, and look-up of those that it knows only in another form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.spelling import NEAREST, Grams, SpellingIndex, grams_of

SENSE_SEPARATOR = ", "
UNDERSTOOD = 0.3
"""The least total weight of a word's matches at which it counts as known."""

_UNRELATED, _SAME = 0.4, 0.75
_SHARPNESS = 10
# Shorter words look like English, and like each other, by accident.
_SHORTEST_LOANWORD = 4
_FEWEST_GRAMS = 6


class Matches(NamedTuple):
    """For each word, a few rows of the lexicon, best first, and how far to believe each."""

    rows: NDArray[np.int32]
    weights: NDArray[np.float32]

    def mix(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each word's vector, given one for each row."""
        return np.einsum("nk,nkd->nd", self.weights, vectors[self.rows])


@dataclass
class Lexicon:
    """Its rows are the target words, then the English ones."""

    glosses: dict[str, str]
    """Each target word's senses, likeliest first; empty if only its use is known."""
    phrases: dict[str, str]
    english: list[str]
    listed: int
    """How many of the first target words come from a dictionary. Only those explain others."""
    rarity: NDArray[np.float32] | None = None
    """The weight of each n-gram in look-up by spelling. Without it, look-up is exact."""

    @cached_property
    def english_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.english, len(self.glosses))}

    @cached_property
    def row_glosses(self) -> list[str]:
        return [*self.glosses.values(), *self.english]

    @cached_property
    def _phrase_places(self) -> dict[str, dict[tuple[int, str], list[tuple[int, list[str], int]]]]:
        """For a word, then a side and the neighbour there: each phrase's rank, words and place."""
        holders: dict[str, dict] = {}
        for rank, phrase in enumerate(sorted(map(str.split, self.phrases), key=len, reverse=True)):
            for place, word in enumerate(phrase):
                side = -1 if place else 1
                beside = holders.setdefault(word, {}).setdefault((side, phrase[place + side]), [])
                beside.append((rank, phrase, place))
        return holders

    @cached_property
    def _target_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.glosses)}

    @cached_property
    def _exact_rows(self) -> dict[str, int]:
        english = self.english_rows.items()
        loanwords = {word: row for word, row in english if len(word) >= _SHORTEST_LOANWORD}
        return loanwords | self._target_rows

    @cached_property
    def _index(self) -> SpellingIndex | None:
        if self.rarity is None or not self.listed:
            return None
        return SpellingIndex(list(self.glosses)[: self.listed], self.rarity)

    def phrases_through(self, before: str, word: str, after: str) -> list[tuple[list[str], int]]:
        """The phrases that `word` may be part of here, and its place in each, the longest first."""
        if not (places := self._phrase_places.get(word)):
            return []
        ranked = places.get((-1, before), []) + places.get((1, after), [])
        return [(phrase, place) for _, phrase, place in sorted(ranked)] if ranked else []

    def leaning(self, word: str) -> float:
        """A text is English when its words' leanings add up to more than 0."""
        if word in self.english_rows:
            return 0.1 if word in self._target_rows else 1.0
        return -1.5 if word in self._target_rows else 0.0 if word.isdigit() else -1.0

    def match(self, words: Sequence[str], grams: Grams | None = None) -> Matches:
        """Read words of a target-language text. Pass their `grams` if they are at hand."""
        exact = np.fromiter(map(self._exact_rows.get, words, repeat(-1)), np.int32, len(words))
        rows = np.zeros((len(words), NEAREST), np.int32)
        weights = np.zeros((len(words), NEAREST), np.float32)
        if (exact < 0).any() and self._index:
            grams = grams or grams_of(words)
            rows, similarities = self._index.nearest(grams, skipped=exact >= 0)
            shares = np.exp(_SHARPNESS * similarities)
            belief = np.clip((similarities[:, :1] - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)
            belief[np.diff(grams.starts) < _FEWEST_GRAMS] = 0
            weights = belief * shares / shares.sum(axis=1, keepdims=True)
        rows[exact >= 0, 0] = exact[exact >= 0]
        weights[exact >= 0] = np.eye(1, NEAREST)
        return Matches(rows, weights)
