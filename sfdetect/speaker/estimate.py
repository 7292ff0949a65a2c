"""Precision and recall, with intervals, from answers about a random sample."""

import logging
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfdetect.evaluation.resampling import interval

logger = logging.getLogger(__name__)

_RESAMPLES = 2000
# A bare no hides what the model missed, and which of its types were right.
_LEAST_COMPLETE = 0.9


def estimate(
    chosen: NDArray[np.bool_], labels: NDArray[np.float32], complete: NDArray[np.bool_]
) -> dict[str, Any]:
    """A row for each answer. A measure that the answers cannot give is left out."""
    if complete.sum() < _LEAST_COMPLETE * len(complete):
        logger.info(
            "Too many answers are a bare no to estimate precision and recall. "
            "Ask the speaker to list the right types, or none, after a no."
        )
        return {}
    hits = (chosen & (labels == 1)).sum(axis=1)
    errors = {
        "precision": (chosen & (labels == 0)).sum(axis=1),
        "recall": (~chosen & (labels == 1)).sum(axis=1),
    }
    measures = {name: _share(hits, own) for name, own in errors.items() if (hits + own).any()}
    return {"answers": len(labels), **measures} if measures else {}


def _share(hits: NDArray[np.int64], errors: NDArray[np.int64]) -> list[float]:
    """The value and its 95% interval.

    The Bayesian bootstrap weighs whole messages, whose labels go together. Half a hit and half an
    error more keep a small, flawless sample from claiming certainty.
    """
    random = np.random.default_rng(0)
    kinds, counts = np.unique(np.c_[hits, errors], axis=0, return_counts=True)
    weights = random.gamma([*counts, 0.5, 0.5], size=(_RESAMPLES, len(counts) + 2))
    totals = weights @ np.r_[kinds, np.eye(2)]
    low, high = interval(totals[:, 0] / totals.sum(axis=1))
    value = hits.sum() / (hits + errors).sum()
    return [round(float(number), 3) for number in (value, min(low, value), max(high, value))]
