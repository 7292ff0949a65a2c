"""How far scores would move on other documents of the same kind."""

from collections.abc import Iterator

import numpy as np

from sfdetect.evaluation.counts import Array, Outcomes, measures

CONFIDENCE = 0.95
_DRAWS_IN_MEMORY = 4_000_000


def bootstrap(outcomes: Outcomes, resamples: int, seed: int) -> Array:
    """The `measures` of every system on documents drawn with replacement, a row for each draw."""
    random = np.random.default_rng(seed)
    size = outcomes.documents.sum()
    draws = (
        random.multinomial(size, outcomes.documents / size, batch)
        for batch in _batches(outcomes, resamples)
    )
    return measures(np.concatenate([outcomes.total(draw) for draw in draws]))


def interval(samples: Array) -> Array:
    """Percentile bounds over the first axis, as a new last axis."""
    tail = (1 - CONFIDENCE) / 2
    return np.moveaxis(np.quantile(samples, [tail, 1 - tail], axis=0), 0, -1)


def swap_test(outcomes: Outcomes, resamples: int, seed: int) -> Array:
    """Two-sided p-values for the `measures` of two systems, by approximate randomisation."""
    random = np.random.default_rng(seed)
    total = outcomes.total(outcomes.documents)
    draws = (
        random.binomial(outcomes.documents, 0.5, (batch, len(outcomes.documents)))
        for batch in _batches(outcomes, resamples)
    )
    swapped = np.concatenate([outcomes.total(draw) for draw in draws])
    shuffled = measures(total - swapped + swapped[:, ::-1])
    first, second = measures(total)
    # The margin keeps rounding from splitting differences that are equal.
    as_large = abs(shuffled[:, 0] - shuffled[:, 1]) >= abs(first - second) - 1e-12
    return (as_large.sum(axis=0) + 1) / (resamples + 1)


def _batches(outcomes: Outcomes, resamples: int) -> Iterator[int]:
    size = max(1, _DRAWS_IN_MEMORY // len(outcomes.documents))
    return (min(size, resamples - done) for done in range(0, resamples, size))
