"""Guessing what words mean from the company that they keep in unlabelled text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sfdetect.text.packed import lengths_of, starts_of

# Pulls short passages and rare words towards saying nothing.
_PRIOR = 5
_ENOUGH_SIGHTINGS = 50
_RIDGE = 0.3
_FEWEST_EXAMPLES = 200


def guess_from_context(
    passages: Sequence[Sequence[int]], meanings: NDArray[np.float32], sure: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """A vector for each word, as long as its contexts are telling.

    `passages` list word numbers, each once. A linear map from a word's mean context to its
    meaning is fitted on the words that the dictionary is `sure` of, and applied to all.
    """
    starts = starts_of(lengths_of(passages))
    members = np.array([word for passage in passages for word in passage], np.int64)
    shape = len(passages), len(meanings)
    holds = csr_array((np.ones(len(members), np.float32), members, starts), shape=shape)
    sightings = holds.sum(axis=0)[:, None]
    sure = sure & (sightings[:, 0] > 2)
    if sure.sum() < _FEWEST_EXAMPLES:
        return np.zeros_like(meanings)

    weighted = meanings * np.log(len(passages) / np.maximum(sightings, 1))
    topics = holds @ weighted
    scale = 1 / (np.linalg.norm(topics, axis=1, keepdims=True) + _PRIOR)
    topics *= scale
    without_own = holds.T @ topics - weighted * (holds.T @ scale)
    contexts = (without_own - topics.mean(axis=0) * sightings) / (sightings + _PRIOR)

    examples, targets = contexts[sure], meanings[sure] - meanings[sure].mean(axis=0)
    trusted = examples * np.minimum(sightings[sure] / _ENOUGH_SIGHTINGS, 1)
    spread = trusted.T @ examples
    penalty = (_RIDGE * spread.diagonal().mean() + 1e-6) * np.eye(len(spread))
    mapping = np.linalg.solve(spread + penalty, trusted.T @ targets)
    return contexts @ mapping.astype(np.float32)
