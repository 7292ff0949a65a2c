"""Turning texts into word numbers, for training and tagging alike.

Each distinct chunk between white space is analysed once, so a large file costs little more than
its new words do.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import Lexicon, Matches
from sfdetect.lexicon.spelling import Grams, grams_of
from sfdetect.text import SENTENCE_END, symbols

_END = -1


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
        self._lexicon = lexicon
        self._numbers = {SENTENCE_END: _END}
        self._chunks: dict[str, tuple[int, ...]] = {}
        self._leanings = np.empty(0, np.float32)
        self._as_english = np.empty(0, np.int32)

    @property
    def chunks_held(self) -> int:
        return len(self._chunks)

    def read(self, texts: Sequence[str]) -> tuple[Reading, NewWords]:
        split = pc.utf8_split_whitespace(pa.array(texts, pa.large_string()))
        encoded = split.values.dictionary_encode()
        known = self._chunks.get
        chunks = [known(chunk) or self._analyse(chunk) for chunk in encoded.dictionary.to_pylist()]
        new_words = self._look_up(self.words[len(self._leanings) :])
        reading = _assemble(
            split.offsets.to_numpy(),
            encoded.indices.to_numpy(),
            np.r_[0, np.cumsum(np.fromiter(map(len, chunks), np.int64, len(chunks)))],
            np.fromiter(chain.from_iterable(chunks), np.int32),
            self._leanings,
            self._as_english,
        )
        return Reading(*reading), new_words

    def _analyse(self, chunk: str) -> tuple[int, ...]:
        numbers = []
        for symbol in symbols(chunk):
            number = self._numbers.setdefault(symbol, len(self.words))
            if number == len(self.words):
                self.words.append(symbol)
            numbers.append(number)
        analysed = self._chunks[chunk] = tuple(numbers)
        return analysed

    def _look_up(self, new: list[str]) -> NewWords:
        english_rows = self._lexicon.english_rows
        also_english = [index for index, word in enumerate(new) if word in english_rows]
        twins = [new[index] for index in also_english]
        as_english = np.arange(len(new) + len(twins), dtype=np.int32) + len(self._leanings)
        as_english[also_english] = as_english[len(new) :]
        leanings = np.array([*map(self._lexicon.leaning, new), *[0] * len(twins)], np.float32)
        self.words += twins
        self._as_english = np.r_[self._as_english, as_english]
        self._leanings = np.r_[self._leanings, leanings]

        # English words get no n-grams: what the network learnt from those would not carry over.
        grams = grams_of(new + [""] * len(twins))
        rows, weights = self._lexicon.match(new + twins, grams)
        rows[len(new) :, 0] = [english_rows[word] for word in twins]
        weights[len(new) :] = np.eye(1, weights.shape[1])
        return NewWords(Matches(rows, weights), grams)


@njit(cache=True, nogil=True)
def _assemble(
    text_offsets: NDArray[np.int32],
    chunk_ids: NDArray[np.int32],
    chunk_starts: NDArray[np.int64],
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
