"""Many texts at once. Each distinct chunk between spaces is analysed only once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sfdetect.text.folding import CharacterMap, fold
from sfdetect.text.tokens import SENTENCE_END, is_plain_letter, symbols, word_spans

Positions = NDArray[np.int64]

_NOT_BARE = "\0"


class Chunks(NamedTuple):
    """Texts cut at every space and line feed, so that the chunks' lengths give their offsets."""

    distinct: list[str]
    ids: NDArray[np.int32]
    """Positions in `distinct`."""
    text_starts: NDArray[np.int32]
    """Positions in `ids`, with one more entry than there are texts."""


def split_chunks(texts: Sequence[str]) -> Chunks:
    lines = pa.array([text.replace("\n", " ") for text in texts], pa.large_string())
    split = pc.split_pattern(lines, " ")
    encoded = split.values.dictionary_encode()
    return Chunks(
        encoded.dictionary.to_pylist(), encoded.indices.to_numpy(), split.offsets.to_numpy()
    )


def _fold_letter(character: str) -> str:
    # A few letters fold to nothing, which `fold` does only inside a word.
    if is_plain_letter(character) and fold(f"a{character}") != "a":
        return fold(character)
    return " " if character == " " else _NOT_BARE


_BARE = CharacterMap(_fold_letter)


def chunk_symbols(chunks: Sequence[str]) -> tuple[list[str], Positions]:
    """The chunks' `symbols` end to end, and where each chunk's start.

    Most chunks are one bare word, which only needs folding.
    """
    folded = " ".join(chunks).translate(_BARE).split(" ")
    found = [
        (word,) if word and _NOT_BARE not in word else symbols(chunk)
        for chunk, word in zip(chunks, folded, strict=False)
    ]
    return list(chain.from_iterable(found)), _starts(_lengths(found))


class Wording:
    """The `words` and `word_spans` of many texts, by position among all of their words."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._chunks = distinct, ids, text_starts = split_chunks(texts)
        found, starts = chunk_symbols(distinct)
        every = np.array(found, object)
        is_word = every != SENTENCE_END
        self._words, self._first_words = every[is_word], _starts(is_word)[starts]
        self._words_before = _starts(np.diff(self._first_words)[ids])
        self.text_starts = self._words_before[text_starts]

    def words(self, positions: Positions) -> NDArray[np.object_]:
        holders, places = self._find(positions)
        return self._words[self._first_words[self._chunks.ids[holders]] + places]

    def spans(self, positions: Positions) -> Positions:
        """A row for each word: its start and end in its own text."""
        distinct, ids, text_starts = self._chunks
        holders, places = self._find(positions)
        characters_before = _starts(_lengths(distinct)[ids] + 1)
        openers = text_starts[np.searchsorted(text_starts, holders, "right") - 1]
        offsets = characters_before[holders] - characters_before[openers]

        needed, which = np.unique(ids[holders], return_inverse=True)
        inside = [word_spans(distinct[chunk]) for chunk in needed.tolist()]
        spans = np.array(list(chain.from_iterable(inside)), np.int64).reshape(-1, 2)
        return spans[_starts(_lengths(inside))[which] + places] + offsets[:, None]

    def _find(self, positions: Positions) -> tuple[Positions, Positions]:
        """The chunk that holds each word, and the word's place in it."""
        holders = np.searchsorted(self._words_before, positions, "right") - 1
        return holders, positions - self._words_before[holders]


def _lengths(items: Sequence[Sequence]) -> Positions:
    return np.fromiter(map(len, items), np.int64, len(items))


def _starts(lengths: NDArray) -> Positions:
    return np.append(0, np.cumsum(lengths))
