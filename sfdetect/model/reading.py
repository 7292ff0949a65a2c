"""Turning texts into word numbers, for training and tagging alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import Lexicon, Matches
from sfdetect.lexicon.spelling import Grams, grams_of
from sfdetect.text.chunks import END, Chunks, Splitter, extended, split_chunks
from sfdetect.text.packed import Packed


class Reading(NamedTuple):
    """Texts as sentences of word numbers. Each `starts` array has one more entry than parts."""

    words: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    """Positions in `words`."""
    text_starts: NDArray[np.int64]
    """Positions in `sentence_starts`."""


class NewWords(NamedTuple):
    """The words that a `Reader` has just numbered, in order, and what the lexicon says of them."""

    words: Packed
    matches: Matches
    grams: Grams


class Reader:
    """Numbers words as it meets them. A word read as English has a number of its own."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.size = 0
        """How many words it has numbered."""
        self.splitter = Splitter()
        self._lexicon = lexicon
        # For each of the splitter's symbols, of which the first is no word.
        self._leanings = np.zeros(1, np.float32)
        self._numbers = np.zeros((1, 2), np.int32)
        """Its number in a target-language text, and in an English one."""

    def read(self, texts: Sequence[str] | Chunks) -> tuple[Reading, NewWords]:
        pieces, text_starts = texts if isinstance(texts, Chunks) else split_chunks(texts)
        splitter = self.splitter
        chunks = splitter.number(pieces)
        new_words = self._look_up(splitter.symbols.strings(len(self._numbers)))
        reading = _assemble(
            text_starts, chunks, splitter.part_starts, splitter.parts, self._leanings, self._numbers
        )
        return Reading(*reading), new_words

    def _look_up(self, new: Packed) -> NewWords:
        grams, entries = grams_of(new), self._lexicon.entries(new)
        twins = np.flatnonzero(entries.english_rows >= 0)
        if new.size:
            numbers = self.size + np.arange(new.size).repeat(2).reshape(-1, 2)
            numbers[twins, 1] = self.size + new.size + np.arange(len(twins))
            self.size += new.size + len(twins)
            self._numbers = extended(self._numbers, numbers)
            self._leanings = extended(self._leanings, entries.leanings())

        as_target = self._lexicon.match(entries, grams)
        as_english = Matches.exactly(entries.english_rows[twins])
        matches = Matches(*map(extended, as_target, as_english))
        # English words get no n-grams: what the network learnt from those would not carry over.
        grams = Grams(grams.ids, extended(grams.starts, np.full(len(twins), len(grams.ids))))
        return NewWords(new.followed_by(new.take(twins)), matches, grams)


@njit(cache=True, nogil=True)
def _assemble(
    text_offsets: NDArray[np.int64],
    chunks: NDArray[np.int32],
    part_starts: NDArray[np.int32],
    parts: NDArray[np.int32],
    leanings: NDArray[np.float32],
    numbers: NDArray[np.int32],
) -> tuple[NDArray, NDArray, NDArray]:
    most = 0
    for chunk in chunks:
        most += part_starts[chunk + 1] - part_starts[chunk]
    words = np.empty(most, np.int32)
    sentence_starts = np.empty(most + 1, np.int64)
    text_starts = np.empty(len(text_offsets), np.int64)
    filled = sentences = 0
    for text in range(len(text_offsets) - 1):
        text_starts[text] = sentences
        first, leaning, in_sentence = filled, 0.0, False
        for at in range(text_offsets[text], text_offsets[text + 1]):
            for part in range(part_starts[chunks[at]], part_starts[chunks[at] + 1]):
                symbol = parts[part]
                if symbol != END:
                    if not in_sentence:
                        sentence_starts[sentences] = filled
                        sentences += 1
                    words[filled] = symbol
                    filled += 1
                    leaning += leanings[symbol]
                in_sentence = symbol != END
        language = int(leaning > 0)
        for at in range(first, filled):
            words[at] = numbers[words[at], language]
    text_starts[-1] = sentences
    sentence_starts[sentences] = filled
    return words[:filled], sentence_starts[: sentences + 1], text_starts
