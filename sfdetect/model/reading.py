"""Turning texts into word numbers, for training and tagging alike.

Each distinct chunk between spaces is analysed once, so a large file costs little more than
its new words do.
"""

from collections.abc import Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import Lexicon, Matches
from sfdetect.lexicon.spelling import Grams, grams_of
from sfdetect.text import SENTENCE_END
from sfdetect.text.chunks import Chunks, chunk_symbols, split_chunks

_END = -1
_NEW = -2


class Reading(NamedTuple):
    """Texts as sentences of word numbers. Each `starts` array has one more entry than parts."""

    words: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    """Positions in `words`."""
    text_starts: NDArray[np.int64]
    """Positions in `sentence_starts`."""


class NewWords(NamedTuple):
    """What the lexicon says about the words that a `Reader` has just numbered, in order."""

    matches: Matches
    grams: Grams


class Reader:
    """Numbers words as it meets them. A word read as English has a number of its own."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.words: list[str] = []
        self.characters_held = 0
        self._lexicon = lexicon
        self._word_numbers = {SENTENCE_END: _END}
        self._leanings = np.empty(0, np.float32)
        self._as_english = np.empty(0, np.int32)
        self._chunk_numbers: dict[str, int] = {}
        # Chunk `n` is the words and sentence ends `_parts[_part_starts[n]:_part_starts[n + 1]]`.
        self._parts = np.empty(0, np.int32)
        self._part_starts = np.zeros(1, np.int32)

    @property
    def chunks_held(self) -> int:
        return len(self._chunk_numbers)

    def read(self, texts: Sequence[str] | Chunks) -> tuple[Reading, NewWords]:
        chunks = texts if isinstance(texts, Chunks) else split_chunks(texts)
        numbers, new_chunks = _number(chunks.distinct, self._chunk_numbers, self.chunks_held)
        new_words = self._look_up(self._analyse(new_chunks))
        reading = _assemble(
            chunks.text_starts,
            numbers.take(chunks.ids),
            self._part_starts,
            self._parts,
            self._leanings,
            self._as_english,
        )
        return Reading(*reading), new_words

    def _analyse(self, chunks: list[str]) -> list[str]:
        """Store what new chunks consist of, and return the new words among that."""
        found, starts = chunk_symbols(chunks)
        parts, new = _number(found, self._word_numbers, len(self.words))
        self._part_starts = _extended(self._part_starts, starts[1:] + len(self._parts))
        self._parts = _extended(self._parts, parts)
        self.characters_held += sum(map(len, chunks))
        self.words += new
        return new

    def _look_up(self, new: list[str]) -> NewWords:
        english_rows = self._lexicon.english_rows
        also_english = [index for index, word in enumerate(new) if word in english_rows]
        twins = [new[index] for index in also_english]
        as_english = np.arange(len(new) + len(twins), dtype=np.int32) + len(self._leanings)
        as_english[also_english] = as_english[len(new) :]
        leanings = np.array([*map(self._lexicon.leaning, new), *[0] * len(twins)], np.float32)
        self.words += twins
        self._as_english = _extended(self._as_english, as_english)
        self._leanings = _extended(self._leanings, leanings)

        # English words get no n-grams: what the network learnt from those would not carry over.
        grams = grams_of(new + [""] * len(twins))
        rows, weights = self._lexicon.match(new + twins, grams)
        rows[len(new) :, 0] = [english_rows[word] for word in twins]
        weights[len(new) :] = np.eye(1, weights.shape[1])
        return NewWords(Matches(rows, weights), grams)


def _numbers_of(keys: list[str], numbers: dict[str, int]) -> NDArray[np.int32]:
    return np.fromiter(map(numbers.get, keys, repeat(_NEW)), np.int32, len(keys))


def _number(keys: list[str], numbers: dict[str, int], first: int) -> tuple[NDArray, list[str]]:
    """Each key's number, and the new keys, which are numbered in order from `first`."""
    found = _numbers_of(keys, numbers)
    places = np.flatnonzero(found == _NEW)
    unnumbered = list(map(keys.__getitem__, places.tolist()))
    new = dict(zip(dict.fromkeys(unnumbered), count(first)))
    found[places] = _numbers_of(unnumbered, new)
    numbers.update(new)
    return found, list(new)


def _extended(array: NDArray, more: NDArray) -> NDArray:
    return np.concatenate((array, more), dtype=array.dtype) if len(more) else array


@njit(cache=True, nogil=True)
def _assemble(
    text_offsets: NDArray[np.int32],
    chunk_ids: NDArray[np.int32],
    chunk_starts: NDArray[np.int32],
    chunk_words: NDArray[np.int32],
    leanings: NDArray[np.float32],
    as_english: NDArray[np.int32],
) -> tuple[NDArray, NDArray, NDArray]:
    most = 0
    for chunk in chunk_ids:
        most += chunk_starts[chunk + 1] - chunk_starts[chunk]
    words = np.empty(most, np.int32)
    sentence_starts = np.empty(most + 1, np.int64)
    text_starts = np.empty(len(text_offsets), np.int64)
    filled = sentences = 0
    for text in range(len(text_offsets) - 1):
        text_starts[text] = sentences
        first, leaning, in_sentence = filled, 0.0, False
        for at in range(text_offsets[text], text_offsets[text + 1]):
            for part in range(chunk_starts[chunk_ids[at]], chunk_starts[chunk_ids[at] + 1]):
                word = chunk_words[part]
                if word != _END:
                    if not in_sentence:
                        sentence_starts[sentences] = filled
                        sentences += 1
                    words[filled] = word
                    filled += 1
                    leaning += leanings[word]
                in_sentence = word != _END
        if leaning > 0:
            for at in range(first, filled):
                words[at] = as_english[words[at]]
    text_starts[-1] = sentences
    sentence_starts[sentences] = filled
    return words[:filled], sentence_starts[: sentences + 1], text_starts
