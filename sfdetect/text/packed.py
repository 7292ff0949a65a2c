"""Many strings in one array of code points, so that compiled loops can work on them."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Positions = NDArray[np.int64]

SPACE, LINE_FEED = b" \n"
_ENCODING = "utf-32-le", "surrogatepass"


class Packed(NamedTuple):
    """String `n` is `codes[starts[n]:starts[n + 1] - 1]`. White space follows each."""

    codes: Codes
    starts: Positions

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Positions:
        return np.diff(self.starts) - 1

    def unpack(self) -> list[str]:
        joined = self.codes.tobytes().decode(*_ENCODING)
        return [joined[start : end - 1] for start, end in pairwise(self.starts.tolist())]

    def take(self, rows: Positions) -> "Packed":
        return Packed(*_take(*self, rows))

    def followed_by(self, others: "Packed") -> "Packed":
        starts = np.concatenate((self.starts, others.starts[1:] + len(self.codes)))
        return Packed(np.concatenate((self.codes, others.codes)), starts)

    def translate(self, convert: Callable[[str], str]) -> "Packed":
        """The strings with each character converted."""
        characters, places = self._alphabet()
        return Packed(*_translate(*self, places, *pack(list(map(convert, characters)))))

    def consist_of(self, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Whether each string has characters, and they all pass the test."""
        characters, places = self._alphabet()
        return _all_pass(*self, places, np.fromiter(map(test, characters), np.bool_))

    def _alphabet(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct characters, and each one's place among them by its code."""
        distinct, places = _distinct(self.codes)
        return list(map(chr, distinct.tolist())), places


def pack(strings: Sequence[str] | Packed) -> Packed:
    if isinstance(strings, Packed):
        return strings
    # A writable array spares compiling every loop a second time, for read-only ones.
    codes = np.frombuffer(bytearray(" ".join([*strings, ""]), *_ENCODING), np.uint32)
    return Packed(codes, starts_of(lengths_of(strings) + 1))


def lengths_of(items: Sequence[Sequence]) -> Positions:
    return np.fromiter(map(len, items), np.int64, len(items))


def starts_of(lengths: NDArray) -> Positions:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


@njit(cache=True, nogil=True)
def _take(codes: Codes, starts: Positions, rows: Positions) -> tuple[Codes, Positions]:
    new_starts = np.zeros(len(rows) + 1, np.int64)
    for index, row in enumerate(rows):
        new_starts[index + 1] = new_starts[index] + starts[row + 1] - starts[row]
    taken, filled = np.empty(new_starts[-1], np.uint32), 0
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            taken[filled] = codes[at]
            filled += 1
    return taken, new_starts


@njit(cache=True, nogil=True)
def _distinct(codes: Codes) -> tuple[Codes, NDArray[np.int32]]:
    places = np.full(codes.max() + 1 if len(codes) else 0, -1, np.int32)
    distinct, count = np.empty(len(places), np.uint32), 0
    for code in codes:
        if places[code] < 0:
            places[code], distinct[count] = count, code
            count += 1
    return distinct[:count], places


@njit(cache=True, nogil=True)
def _translate(
    codes: Codes, starts: Positions, places: NDArray[np.int32], forms: Codes, form_starts: Positions
) -> tuple[Codes, Positions]:
    most = len(starts)
    for code in codes:
        most += form_starts[places[code] + 1] - form_starts[places[code]] - 1
    translated, new_starts, filled = np.empty(most, np.uint32), np.zeros_like(starts), 0
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1] - 1):
            place = places[codes[at]]
            for part in range(form_starts[place], form_starts[place + 1] - 1):
                translated[filled] = forms[part]
                filled += 1
        translated[filled] = SPACE
        new_starts[row + 1] = filled = filled + 1
    return translated[:filled], new_starts


@njit(cache=True, nogil=True)
def _all_pass(
    codes: Codes, starts: Positions, places: NDArray[np.int32], passes: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    passed = np.empty(len(starts) - 1, np.bool_)
    for row in range(len(passed)):
        at, end = starts[row], starts[row + 1] - 1
        while at < end and passes[places[codes[at]]]:
            at += 1
        passed[row] = starts[row] < at == end
    return passed
