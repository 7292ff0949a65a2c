"""Many texts at once. Each distinct chunk between spaces is analysed only once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sfdetect.text.folding import fold_character
from sfdetect.text.packed import (
    LINE_FEED,
    SPACE,
    Codes,
    Packed,
    Positions,
    lengths_of,
    pack,
    starts_of,
)
from sfdetect.text.tokens import SENTENCE_END, is_plain_letter, unfolded_symbols, word_spans
from sfdetect.text.vocabulary import Numbers, Vocabulary

END = 0
"""The number of `SENTENCE_END` among a `Splitter`'s symbols."""


class Chunks(NamedTuple):
    """Texts cut at every space and line feed."""

    pieces: Packed
    text_starts: Positions
    """Positions in `pieces`, with one more entry than there are texts."""


def split_chunks(texts: Sequence[str]) -> Chunks:
    codes, text_starts = pack(texts)
    starts = _chunk_starts(codes)
    return Chunks(Packed(codes, starts), np.searchsorted(starts, text_starts))


class Splitter:
    """Remembers what the chunks that it has met consist of."""

    def __init__(self) -> None:
        self.chunks, self.symbols = Vocabulary(), Vocabulary()
        self.symbols.add(pack([SENTENCE_END]))
        self.parts, self.part_starts = np.empty(0, np.int32), np.zeros(1, np.int32)
        """Chunk `n` is the symbols numbered `parts[part_starts[n]:part_starts[n + 1]]`."""

    def number(self, chunks: Packed) -> Numbers:
        first = self.chunks.size
        numbers = self.chunks.add(chunks)
        if self.chunks.size > first:
            found, counts = _symbols_in(self.chunks.strings(first))
            self.part_starts = extended(self.part_starts, np.cumsum(counts) + len(self.parts))
            self.parts = extended(self.parts, self.symbols.add(found))
        return numbers


def extended(array: NDArray, more: NDArray) -> NDArray:
    return np.concatenate((array, more), dtype=array.dtype)


def _symbols_in(chunks: Packed) -> tuple[Packed, Positions]:
    """The chunks' `symbols` end to end, and how many each has. Most are one bare word."""
    is_bare = chunks.consist_of(is_plain_letter)
    others = unfolded_symbols(chunks.take(np.flatnonzero(~is_bare)).unpack())
    counts = np.ones(chunks.size, np.int64)
    counts[~is_bare] = lengths_of(others)
    found = pack(list(chain.from_iterable(others)))
    order = np.repeat(np.arange(chunks.size), counts)
    order[~is_bare[order]] = chunks.size + np.arange(found.size)
    return _folded(chunks.followed_by(found).take(order)), counts


def _folded(words: Packed) -> Packed:
    """As in `fold`, a word of which nothing would be left stays as it is."""
    folded = words.translate(fold_character)
    is_emptied = folded.lengths == 0
    return folded.followed_by(words).take(np.arange(words.size) + words.size * is_emptied)


class Wording:
    """The `words` and `word_spans` of many texts, by position among all of their words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._chunks, self._splitter = split_chunks(texts), Splitter()
        self._numbers = self._splitter.number(self._chunks.pieces)
        is_word = self._splitter.parts != END
        self._words = self._splitter.parts[is_word]
        self._first_words = starts_of(is_word)[self._splitter.part_starts]
        self._words_before = starts_of(np.diff(self._first_words)[self._numbers])
        self.text_starts = self._words_before[self._chunks.text_starts]

    def words(self, positions: Positions) -> NDArray[np.object_]:
        holders, places = self._find(positions)
        numbers = self._words[self._first_words[self._numbers[holders]] + places]
        needed, which = _needed(self._splitter.symbols, numbers)
        return np.array(needed, object)[which]

    def spans(self, positions: Positions) -> Positions:
        """A row for each word: its start and end in its own text."""
        (_, starts), text_starts = self._chunks
        holders, places = self._find(positions)
        openers = text_starts[np.searchsorted(text_starts, holders, "right") - 1]
        offsets = starts[holders] - starts[openers]

        needed, which = _needed(self._splitter.chunks, self._numbers[holders])
        inside = list(map(word_spans, needed))
        spans = np.array(list(chain.from_iterable(inside)), np.int64).reshape(-1, 2)
        return spans[starts_of(lengths_of(inside))[which] + places] + offsets[:, None]

    def _find(self, positions: Positions) -> tuple[Positions, Positions]:
        """The chunk that holds each word, and the word's place in it."""
        holders = np.searchsorted(self._words_before, positions, "right") - 1
        return holders, positions - self._words_before[holders]


def _needed(vocabulary: Vocabulary, numbers: Numbers) -> tuple[list[str], Positions]:
    """The distinct strings with these numbers, and each number's place among them."""
    is_needed = np.zeros(vocabulary.size, np.bool_)
    is_needed[numbers] = True
    needed = vocabulary.strings().take(np.flatnonzero(is_needed)).unpack()
    return needed, starts_of(is_needed)[numbers]


@njit(cache=True, nogil=True)
def _chunk_starts(codes: Codes) -> Positions:
    count = 0
    for at in range(len(codes)):
        count += (codes[at] == SPACE) | (codes[at] == LINE_FEED)
    starts, filled = np.zeros(count + 1, np.int64), np.uint64(1)
    # Every position is written and only a chunk's start is kept, which needs no branch.
    for at in range(len(codes)):
        starts[filled] = at + 1
        filled += np.uint64((codes[at] == SPACE) | (codes[at] == LINE_FEED))
    return starts
