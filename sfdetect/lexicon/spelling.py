"""Hashed character n-grams, and finding the words that share most of them with another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sfdetect.text.folding import romanise_character
from sfdetect.text.packed import Codes, Packed, Positions, pack
from sfdetect.threads import in_parts

BUCKETS = 1 << 18
NEAREST = 3

_MOST_LETTERS = 32
# An n-gram that this many entries share is an affix, and says nothing about meaning.
_MOST_SHARED = 250
_EDGE, _APOSTROPHE = b"\n'"
_BUCKET = np.dtype([("weight", np.float32), ("start", np.uint32)])
_SIEVE = 1 << 12
_A, _E, _I, _O, _U = b"aeiou"


class Grams(NamedTuple):
    """Word `n` has the buckets `ids[starts[n]:starts[n + 1]]`."""

    ids: NDArray[np.int32]
    starts: NDArray[np.int64]


def grams_of(words: Sequence[str] | Packed) -> Grams:
    """Each word's runs of 3 and 4 letters, and of 3 consonants, which outlast vowel changes."""
    return Grams(*_hash_grams(*pack(words).translate(romanise_character)))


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
        squared = np.where(counts > _MOST_SHARED, 0, rarity**2).astype(np.float32)
        lengths = np.sqrt(np.bincount(owners, squared[ids], len(words)))
        self._scale = (1 / np.maximum(lengths, 1e-6)).astype(np.float32)
        self._owners = owners[np.argsort(ids)].astype(np.uint32)
        # A bucket's weight lies beside the start of its owners, so one fetch brings both.
        self._buckets = np.zeros(BUCKETS + 1, _BUCKET)
        self._buckets["weight"][:-1], self._buckets["start"][1:] = squared, np.cumsum(counts)

    def nearest(
        self, grams: Grams, wanted: Positions | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The `NEAREST` rows and similarities, best first, of all words or the `wanted` ones."""
        words = np.arange(len(grams.starts) - 1) if wanted is None else wanted
        rows = np.zeros((len(words), NEAREST), np.int32)
        similarities = np.zeros(rows.shape, np.float32)

        def search(start: int, end: int) -> None:
            found = rows[start:end], similarities[start:end]
            _nearest(words[start:end], *grams, self._buckets, self._owners, self._scale, *found)

        in_parts(len(words), search)
        return rows, similarities


@njit(cache=True, nogil=True)
def _hash_grams(letters: Codes, word_starts: Positions) -> tuple[NDArray, NDArray]:
    ids, starts = np.empty(3 * len(letters), np.int32), np.zeros_like(word_starts)
    # The last word to use a bucket with these low bits. Only that word can be repeating one.
    users = np.full(_SIEVE, -1, np.int64)
    filled = 0
    for word in range(len(starts) - 1):
        # The last few letters and consonants, a byte each. An edge marks both ends of a word.
        recent = consonants = _EDGE
        length, end = 0, word_starts[word + 1] - 1
        for at in range(word_starts[word], end + 1):
            letter = _EDGE if at == end else int(np.int64(letters[at]))
            if at < end and (letter == _APOSTROPHE or length >= _MOST_LETTERS):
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
                earlier = starts[word] if users[bucket % _SIEVE] == word else filled
                while earlier < filled and ids[earlier] != bucket:
                    earlier += 1
                if earlier == filled:
                    ids[filled], users[bucket % _SIEVE] = bucket, word
                    filled += 1
        starts[word + 1] = filled
    return ids[:filled], starts


@njit(cache=True, nogil=True)
def _nearest(
    wanted: NDArray[np.int64],
    ids: NDArray[np.int32],
    starts: NDArray[np.int64],
    buckets: NDArray[np.void],
    owners: NDArray[np.uint32],
    scale: NDArray[np.float32],
    rows: NDArray[np.int32],
    similarities: NDArray[np.float32],
) -> None:
    shared = np.zeros(len(scale), np.float32)
    met = np.empty(len(scale) + 1, np.uint32)
    for place, word in enumerate(wanted):
        # This loop also brings the word's buckets into the cache, all at once.
        length, count = 1e-6, np.uint64(0)
        for at in range(starts[word], starts[word + 1]):
            length += buckets[ids[at]].weight
        for at in range(starts[word], starts[word + 1]):
            weight, first = buckets[ids[at]].weight, buckets[ids[at]].start
            if weight:
                for entry in range(first, buckets[ids[at] + 1].start):
                    met[count] = owner = owners[entry]
                    count += np.uint64(shared[owner] == 0)
                    shared[owner] += weight
        least = np.float32(0)
        for index in range(count):
            owner = met[index]
            similarity = shared[owner] * scale[owner]
            shared[owner] = 0
            if similarity > least:
                rank = NEAREST - 1
                while rank and similarity > similarities[place, rank - 1]:
                    similarities[place, rank] = similarities[place, rank - 1]
                    rows[place, rank] = rows[place, rank - 1]
                    rank -= 1
                similarities[place, rank] = similarity
                rows[place, rank] = owner
                least = similarities[place, -1]
        for rank in range(NEAREST):
            similarities[place, rank] /= np.sqrt(length)
