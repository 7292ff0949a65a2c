"""Numbering strings without making a Python object of each, which costs more than tagging it."""

import secrets

import numpy as np
from numba import njit
from numpy import uint64
from numpy.typing import NDArray

from sfdetect.text.packed import Codes, Packed, Positions

Numbers = NDArray[np.int32]

MISSING = -1

_STRINGS_AT_ONCE = 1 << 16
_SPREAD = 0x9E3779B97F4A7C15


class Vocabulary:
    """A hash table that numbers strings from 0, in the order that they are first added."""

    def __init__(self) -> None:
        self.size = 0
        # Numbers do not depend on the seed. It keeps a sender from choosing words that collide.
        self._seed = secrets.randbits(63)
        self._slots = np.zeros(1, np.uint64)
        self._codes, self._starts = np.empty(0, np.uint32), np.zeros(1, np.int64)

    @property
    def characters(self) -> int:
        return int(self._starts[self.size])

    def strings(self, first: int = 0) -> Packed:
        """Those with this number or a higher one."""
        starts = self._starts[first : self.size + 1]
        return Packed(self._codes[starts[0] : starts[-1]], starts - starts[0])

    def find(self, strings: Packed) -> Numbers:
        """Each string's number, or `MISSING`."""
        numbers = np.empty(strings.size, np.int32)
        _number(*strings, self._seed, self._slots, self._codes, self._starts, MISSING, numbers)
        return numbers

    def add(self, strings: Packed) -> Numbers:
        """Each string's number."""
        numbers = np.empty(strings.size, np.int32)
        for first in range(0, strings.size, _STRINGS_AT_ONCE):
            starts = strings.starts[first : first + _STRINGS_AT_ONCE + 1]
            self._make_room(len(starts), starts[-1] - starts[0])
            held = self._seed, self._slots, self._codes, self._starts, self.size
            self.size = _number(strings.codes, starts, *held, numbers[first:])
        return numbers

    def _make_room(self, strings: int, characters: int) -> None:
        self._codes = _with_room(self._codes, self.characters, characters)
        self._starts = _with_room(self._starts, self.size + 1, strings)
        if (needed := 3 * (self.size + strings) // 2) >= len(self._slots):
            self._slots = _moved(self._slots, np.zeros(1 << needed.bit_length(), np.uint64))


def _with_room(array: NDArray, used: int, more: int) -> NDArray:
    """The array, or a copy of its `used` part, with room for `more` after that."""
    if used + more <= len(array):
        return array
    larger = np.empty(2 * used + more, array.dtype)
    larger[:used] = array[:used]
    return larger


@njit(cache=True, nogil=True)
def _number(
    codes: Codes,
    starts: Positions,
    seed: int,
    slots: NDArray[np.uint64],
    held: Codes,
    held_starts: Positions,
    size: int,
    numbers: Numbers,
) -> int:
    """Fill `numbers`, and give the new size. With a `size` of `MISSING`, nothing is added.

    A slot is 0, or a string's hash in the upper half and 1 + its number in the lower.
    """
    mask, half = uint64(len(slots) - 1), uint64(32)
    # Hashing first lets the processor wait for several slots at once in the second loop.
    hashes = np.empty(len(starts) - 1, np.uint64)
    for row in range(len(hashes)):
        mixed = uint64(seed)
        for at in range(uint64(starts[row]), uint64(starts[row + 1] - 1)):
            mixed = (mixed ^ mixed >> half ^ uint64(codes[at])) * uint64(_SPREAD)
        hashes[row] = mixed >> half
    for row, hashed in enumerate(hashes):
        first, length = uint64(starts[row]), uint64(starts[row + 1] - starts[row] - 1)
        slot, number = hashed & mask, np.int64(MISSING)
        while slots[slot]:
            if slots[slot] >> half == hashed:
                other = uint64(np.uint32(slots[slot]))
                start = uint64(held_starts[other - uint64(1)])
                if uint64(held_starts[other] - 1) - start == length:
                    same = uint64(0)
                    while same < length and held[start + same] == codes[first + same]:
                        same += uint64(1)
                    if same == length:
                        number = np.int64(other) - 1
                        break
            slot = (slot + uint64(1)) & mask
        if number == MISSING and size != MISSING:
            number, size, start = np.int64(size), size + 1, uint64(held_starts[size])
            for at in range(length + uint64(1)):
                held[start + at] = codes[first + at]
            held_starts[size] = start + length + uint64(1)
            slots[slot] = hashed << half | uint64(size)
        numbers[row] = number
    return size


@njit(cache=True, nogil=True)
def _moved(slots: NDArray[np.uint64], larger: NDArray[np.uint64]) -> NDArray[np.uint64]:
    mask = uint64(len(larger) - 1)
    for entry in slots:
        if entry:
            slot = entry >> uint64(32) & mask
            while larger[slot]:
                slot = (slot + uint64(1)) & mask
            larger[slot] = entry
    return larger
