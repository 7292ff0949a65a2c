"""Fitting thresholds on labelled documents."""

import numpy as np
from numpy.typing import NDArray


def best_thresholds(scores: NDArray[np.floating], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A threshold for each column, together the best in micro F1 when `score >= threshold` counts.

    A type is worth giving where its precision is above half of the overall F1. So thresholds and
    F1 are improved in turn until neither moves, which finds the maximum (Dinkelbach's method).
    """
    curves = [_curve(*column) for column in zip(scores.T, truth.T, strict=True)]
    f1 = 0.0
    while True:
        best = np.array([curve[np.argmax(2 * curve[:, 1] - f1 * curve[:, 2])] for curve in curves])
        thresholds, hits, chosen = best.T
        improved = 2 * hits.sum() / max(chosen.sum() + truth.sum(), 1)
        if improved <= f1:
            return thresholds
        f1 = improved


def _curve(scores: NDArray[np.floating], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Rows of threshold, right documents and chosen documents, from choosing none to all."""
    levels, level_of = np.unique(scores.astype(np.float64), return_inverse=True)
    hits = np.bincount(level_of, weights=truth)[::-1].cumsum()
    chosen = np.bincount(level_of)[::-1].cumsum()
    above, below = np.r_[1.0, levels[::-1]], np.r_[levels[::-1], 0.0]
    # Halfway between two scores, unless that rounds down to the one that must be left out.
    thresholds = np.maximum((above + below) / 2, np.nextafter(below, np.inf))
    thresholds[-1] = above[-1] / 2
    return np.c_[thresholds, np.r_[0, hits], np.r_[0, chosen]]
