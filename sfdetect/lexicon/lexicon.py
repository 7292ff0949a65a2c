"""The words that a model knows, and look-up of those that it knows only in another form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.spelling import NEAREST, Grams, SpellingIndex, grams_of
from sfdetect.text.packed import Packed, pack
from sfdetect.text.vocabulary import MISSING, Vocabulary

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

    @classmethod
    def exactly(cls, rows: NDArray[np.int32]) -> "Matches":
        shape = len(rows), NEAREST
        exact = cls(np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        exact.rows[:, 0], exact.weights[:, 0] = rows, 1
        return exact

    def mix(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each word's vector, given one for each row."""
        return np.einsum("nk,nkd->nd", self.weights, vectors[self.rows])


class Entries(NamedTuple):
    """Some words, and the rows that have them as they are spelt, or `MISSING`."""

    words: Packed
    target_rows: NDArray[np.int32]
    english_rows: NDArray[np.int32]

    def leanings(self) -> NDArray[np.float64]:
        """A text is English when its words' leanings add up to more than 0."""
        is_target, is_english = self.target_rows >= 0, self.english_rows >= 0
        unknown = np.where(self.words.consist_of(str.isdigit), 0.0, -1.0)
        return np.where(is_english, np.where(is_target, 0.1, 1), np.where(is_target, -1.5, unknown))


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
    def _rows(self) -> tuple[Vocabulary, NDArray[np.int32]]:
        """Every word's number, and each number's target and English row."""
        vocabulary, targets = Vocabulary(), len(self.glosses)
        numbers = vocabulary.add(pack([*self.glosses, *self.english]))
        # The spare last column answers for a word that is missing.
        rows = np.full((2, vocabulary.size + 1), MISSING, np.int32)
        rows[0, numbers[:targets]] = np.arange(targets)
        rows[1, numbers[targets:]] = np.arange(targets, len(numbers))
        return vocabulary, rows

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

    def entries(self, words: Sequence[str] | Packed) -> Entries:
        vocabulary, rows = self._rows
        words = pack(words)
        return Entries(words, *rows.take(vocabulary.find(words), axis=1))

    def leanings(self, words: Iterable[str]) -> dict[str, float]:
        """`Entries.leanings` by word."""
        distinct = list(dict.fromkeys(words))
        return dict(zip(distinct, self.entries(distinct).leanings().tolist(), strict=True))

    def are_english(self, texts: Sequence[Sequence[str]]) -> list[bool]:
        """Each text is its words."""
        leanings = self.leanings(chain.from_iterable(texts))
        return [sum(map(leanings.__getitem__, text)) > 0 for text in texts]

    def match(self, words: Sequence[str] | Entries, grams: Grams | None = None) -> Matches:
        """Read words of a target-language text. Pass their `grams` if they are at hand."""
        packed, target, english = words if isinstance(words, Entries) else self.entries(words)
        is_loanword = (target < 0) & (packed.lengths >= _SHORTEST_LOANWORD)
        exact = np.where(is_loanword, english, target)
        rows, weights = matches = Matches.exactly(exact.clip(min=0))
        weights[:, 0] = exact >= 0
        if len(others := np.flatnonzero(exact < 0)) and self._index:
            grams = grams or grams_of(packed)
            rows[others], similarities = self._index.nearest(grams, others)
            shares = np.exp(_SHARPNESS * similarities)
            belief = np.clip((similarities[:, :1] - _UNRELATED) / (_SAME - _UNRELATED), 0, 1)
            belief[np.diff(grams.starts)[others] < _FEWEST_GRAMS] = 0
            weights[others] = belief * shares / shares.sum(axis=1, keepdims=True)
        return matches
