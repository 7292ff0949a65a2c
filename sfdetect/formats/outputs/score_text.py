"""Spelling out millions of scores. Once rounded they take few values, so they are looked up."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import orjson
from numpy.typing import NDArray

from sfdetect.records import SCORE_DECIMALS

_STEPS = 10**SCORE_DECIMALS


def spell_rows(scores: NDArray, prefixes: Sequence[bytes]) -> bytes:
    """A line for each row of scores, in which each column's prefix comes before its number."""
    steps = np.rint(scores.astype(np.float64) * _STEPS)
    if steps.size > _STEPS and steps.min() >= 0 and steps.max() <= _STEPS:
        numbers = _probabilities()[steps.astype(np.intp)]
    else:
        numbers = _spelled(steps.ravel()).reshape(steps.shape)
    # Lay the lines out at a fixed width, then squeeze out the padding.
    gap = b"\0" * numbers.itemsize
    template = b"".join(prefix + gap for prefix in prefixes) + b"\n"
    lines = np.tile(np.frombuffer(template, np.uint8), (len(steps), 1))
    end = 0
    for column, prefix in enumerate(prefixes):
        end += len(prefix) + len(gap)
        lines[:, end - len(gap) : end].view(numbers.dtype)[:, 0] = numbers[:, column]
    return lines.tobytes().translate(None, b"\0")


@cache
def _probabilities() -> NDArray[np.bytes_]:
    return _spelled(np.arange(_STEPS + 1))


def _spelled(steps: NDArray) -> NDArray[np.bytes_]:
    return np.array(orjson.dumps((steps / _STEPS).tolist())[1:-1].split(b","))
