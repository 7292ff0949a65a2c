"""Hashed character n-grams, and finding the words that share most of them with another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sfdetect.text import romanise

BUCKETS = 1 << 18
NEAREST = 3

_MOST_LETTERS = 32
# An n-gram that this many entries share is an affix, and says nothing about meaning.
_MOST_SHARED = 250
_EDGE, _APOSTROPHE = b"\n'"
_A, _E, _I, _O, _U = b"aeiou"


class Grams(NamedTuple):
    """Word `n` has the buckets `ids[starts[n]:starts[n + 1]]`."""

    ids: NDArray[np.int32]
    starts: NDArray[np.int64]


def grams_of(words: Sequence[str]) -> Grams:
    """Each word's runs of 3 and 4 letters, and of 3 consonants, which outlast vowel changes."""
    letters = romanise("\n".join([*words, ""])).encode()
    return Grams(*_hash_grams(np.frombuffer(letters, np.uint8)))


def rarity_among(words: Sequence[str]) -> NDArray[np.float32]:
    """Each bucket's inverse frequency in a vocabulary. The language's affixes come out low."""
    counts = np.bincount(grams_of(words).ids, minlength=BUCKETS)
    return (1 + np.log((1 + len(words)) / (2 + counts))).clip(min=0.1).astype(np.float32)


class SpellingIndex:
    """Nearest neighbours by the cosine of rarity-weighted n-grams."""

    def __init__(self, words: Sequence[str], rarity: NDArray[np.float32]) -> None:
        ids, starts = grams_of(words)
        owners = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(starts))
        counts = np.bincount(ids, minlength=BUCKETS)
        self._squared = np.where(counts > _MOST_SHARED, 0, rarity**2).astype(np.float32)
        lengths = np.sqrt(np.bincount(owners, self._squared[ids], len(words)))
        self._scale = (1 / np.maximum(lengths, 1e-6)).astype(np.float32)
        self._owners = owners[np.argsort(ids)].astype(np.uint32)
        self._starts = np.r_[0, np.cumsum(counts)].astype(np.uint32)

    def nearest(
        self, grams: Grams, skipped: NDArray[np.bool_] | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Each word's `NEAREST` rows and similarities, best first; zeros where `skipped`."""
        wanted = np.arange(len(grams.starts) - 1) if skipped is None else np.flatnonzero(~skipped)
        return _nearest(wanted, *grams, self._squared, self._starts, self._owners, self._scale)


@njit(cache=True, nogil=True)
def _hash_grams(letters: NDArray[np.uint8]) -> tuple[NDArray, NDArray]:
    ids = np.empty(3 * len(letters), np.int32)
    starts = np.zeros((letters == _EDGE).sum() + 1, np.int64)
    # The last few letters and consonants, a byte each. A line break marks both ends of a word.
    recent = consonants = _EDGE
    word = length = filled = 0
    for letter in letters:
        if letter != _EDGE and (letter == _APOSTROPHE or length >= _MOST_LETTERS):
            continue
        length += 1
        recent = (recent << 8 | letter) & 0xFFFFFFFF
        is_new_consonant = letter not in (_A, _E, _I, _O, _U) and letter != consonants & 0xFF
        if is_new_consonant:
            consonants = (consonants << 8 | letter) & 0xFFFFFF
        for gram, is_whole in (
            (recent & 0xFFFFFF, length >= 2),
            (recent, length >= 3),
            (consonants | 1 << 32, is_new_consonant and consonants > 0xFFFF),
        ):
            if not is_whole:
                continue
            bucket = (gram * 0x2545F491 >> 20 ^ gram * 0x1B873593 >> 7) & (BUCKETS - 1)
            earlier = starts[word]
            while earlier < filled and ids[earlier] != bucket:
                earlier += 1
            if earlier == filled:
                ids[filled] = bucket
                filled += 1
        if letter == _EDGE:
            word += 1
            starts[word] = filled
            recent = consonants = _EDGE
            length = 0
    return ids[:filled].copy(), starts


@njit(cache=True, nogil=True)
def _nearest(
    wanted: NDArray[np.int64],
    ids: NDArray[np.int32],
    starts: NDArray[np.int64],
    squared: NDArray[np.float32],
    owner_starts: NDArray[np.uint32],
    owners: NDArray[np.uint32],
    scale: NDArray[np.float32],
) -> tuple[NDArray, NDArray]:
    rows = np.zeros((len(starts) - 1, NEAREST), np.int32)
    similarities = np.zeros((len(starts) - 1, NEAREST), np.float32)
    shared = np.zeros(len(scale), np.float32)
    met = np.empty(len(scale) + 1, np.uint32)
    for word in wanted:
        length, count = 1e-6, 0
        for at in range(starts[word], starts[word + 1]):
            weight = squared[ids[at]]
            length += weight
            if weight:
                for entry in range(owner_starts[ids[at]], owner_starts[ids[at] + 1]):
                    met[count] = owner = owners[entry]
                    count += shared[owner] == 0
                    shared[owner] += weight
        least = np.float32(0)
        for index in range(count):
            owner = met[index]
            similarity = shared[owner] * scale[owner]
            shared[owner] = 0
            if similarity > least:
                rank = NEAREST - 1
                while rank and similarity > similarities[word, rank - 1]:
                    similarities[word, rank] = similarities[word, rank - 1]
                    rows[word, rank] = rows[word, rank - 1]
                    rank -= 1
                similarities[word, rank] = similarity
                rows[word, rank] = owner
                least = similarities[word, -1]
        for rank in range(NEAREST):
            similarities[word, rank] /= np.sqrt(length)
    return rows, similarities
