"""Fitting thresholds on labelled documents."""

import numpy as np
from numpy.typing import NDArray

DEFAULT_THRESHOLD = 0.5


def best_thresholds(scores: NDArray[np.floating], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each column, the threshold with the best F1 when `score >= threshold` gives the type.

    It lies halfway between two scores. A type with no true document keeps `DEFAULT_THRESHOLD`,
    or a higher one if that would be a false alarm on any of these documents.
    """
    columns = zip(scores.T, truth.T, strict=True)
    return np.array([_best_threshold(*column) for column in columns], dtype=np.float64)


def _best_threshold(scores: NDArray[np.floating], truth: NDArray[np.bool_]) -> float:
    if not truth.any():
        highest = scores.max(initial=0)
        return max(DEFAULT_THRESHOLD, float(np.nextafter(highest, np.inf, dtype=scores.dtype)))
    levels, level_of = np.unique(scores, return_inverse=True)
    hits = np.bincount(level_of, weights=truth)[::-1].cumsum()
    chosen = np.bincount(level_of)[::-1].cumsum()
    best = len(levels) - 1 - int(np.argmax(hits / (chosen + truth.sum())))
    below = levels[max(best - 1, 0)]
    halfway = (levels[best] + below) / 2
    # Between neighbouring floats, halfway may round down to the score that must be left out.
    return float(halfway if halfway > below else levels[best])
