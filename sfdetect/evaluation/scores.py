"""Scoring a system against a reference, and comparing two systems."""

from collections.abc import Iterable
from dataclasses import dataclass

from sfdetect import __version__
from sfdetect.evaluation.counts import (
    AVERAGES,
    LooseReference,
    Predicted,
    by_annotator,
    count_outcomes,
    measures,
)
from sfdetect.evaluation.resampling import bootstrap, interval, swap_test


@dataclass(frozen=True)
class Measure:
    precision: float
    recall: float
    f1: float
    intervals: dict[str, tuple[float, float]] | None = None
    """The 95% bootstrap interval of each of the three, if resamples were asked for."""


@dataclass(frozen=True, kw_only=True)
class TypeMeasure(Measure):
    support: int
    """Documents to which most annotators gave the type."""
    predicted: int


@dataclass(frozen=True)
class Scores:
    """`micro`, `macro` and `by_type` take what more than half of the annotators say as true."""

    occurrence_weighted: Measure
    micro: Measure
    macro: Measure
    by_type: dict[str, TypeMeasure]
    documents: int
    signature: str
    """The settings that two scores must share to be comparable."""


@dataclass(frozen=True)
class Difference:
    """One system's F1 less another's."""

    f1: float
    other_f1: float
    difference: float
    interval: tuple[float, float]
    p_value: float


def score(
    predicted: Predicted,
    reference: LooseReference,
    types: Iterable[str] | None = None,
    *,
    weight_misses: bool = False,
    resamples: int = 0,
    seed: int = 0,
) -> Scores:
    """Score `types`, or every type that either side uses. Both must have the same ids.

    The occurrence-weighted score counts a miss as 1 or, with `weight_misses`, as its votes.
    """
    reference = by_annotator(reference)
    outcomes = count_outcomes([predicted], reference, types, weight_misses)
    [total] = outcomes.total(outcomes.documents)
    values = measures(total).tolist()
    intervals: list[dict[str, tuple[float, float]] | None] = [None] * len(values)
    if resamples:
        intervals = [
            dict(zip(("precision", "recall", "f1"), map(tuple, bounds), strict=True))
            for bounds in interval(bootstrap(outcomes, resamples, seed))[0].tolist()
        ]
    rows = [(p, r, f1, bounds) for (p, r, f1), bounds in zip(values, intervals, strict=True)]
    weighted, micro, macro = (Measure(*row) for row in rows[: len(AVERAGES)])
    by_type = {
        name: TypeMeasure(*row, support=int(hits + misses), predicted=int(hits + false_alarms))
        for name, row, (hits, false_alarms, misses) in zip(
            outcomes.types, rows[len(AVERAGES) :], total[:-1], strict=True
        )
    }
    settings = {
        "documents": len(reference),
        "annotators": max(map(len, reference.values())),
        "types": ",".join(outcomes.types),
        "misses": "votes" if weight_misses else "once",
        **({"resamples": resamples, "seed": seed} if resamples else {}),
        "version": __version__,
    }
    signature = "|".join(f"{name}:{value}" for name, value in settings.items())
    return Scores(weighted, micro, macro, by_type, len(reference), signature)


def compare(
    predicted: Predicted,
    other: Predicted,
    reference: LooseReference,
    types: Iterable[str] | None = None,
    *,
    weight_misses: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Difference]:
    """A paired test of `predicted` against `other`, for each of the three averages."""
    outcomes = count_outcomes([predicted, other], by_annotator(reference), types, weight_misses)
    ours, theirs = measures(outcomes.total(outcomes.documents))[..., -1].tolist()
    samples = bootstrap(outcomes, resamples, seed)[..., -1]
    bounds = interval(samples[:, 0] - samples[:, 1]).tolist()
    p_values = swap_test(outcomes, resamples, seed)[..., -1].tolist()
    return {
        name: Difference(
            ours[row], theirs[row], ours[row] - theirs[row], tuple(bounds[row]), p_values[row]
        )
        for row, name in enumerate(AVERAGES)
    }
