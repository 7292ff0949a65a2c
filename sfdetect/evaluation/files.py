"""Scoring files of predictions."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.evaluation.cooccurrence import cooccurrence, write_figure
from sfdetect.evaluation.counts import Reference, check_ids, majority_types
from sfdetect.evaluation.scores import Difference, Scores, compare, score
from sfdetect.formats.references import read_reference
from sfdetect.formats.results import read_results

logger = logging.getLogger(__name__)


def score_files(
    predictions: Path,
    reference: Path,
    types: Sequence[str] | None = None,
    *,
    against: Path | None = None,
    figure: Path | None = None,
    weight_misses: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[Scores, dict[str, Difference]]:
    """The scores and, if there is a system to test `against`, the differences from it."""
    truth = read_reference(reference)
    predicted = _read_predicted(predictions, truth)
    scores = score(
        predicted, truth, types, weight_misses=weight_misses, resamples=resamples, seed=seed
    )
    differences = {}
    if against:
        other = _read_predicted(against, truth)
        differences = compare(
            predicted,
            other,
            truth,
            types,
            weight_misses=weight_misses,
            resamples=resamples,
            seed=seed,
        )
    if types is None:
        _warn_of_unlabelled_types(scores, truth)
    if figure:
        names = list(scores.by_type)
        shares = partial(cooccurrence, types=names)
        panels = {
            "Reference": shares(Counter(map(majority_types, truth.values()))),
            "Predictions": shares(Counter(predicted.values())),
        }
        write_figure(figure, panels, names)
    return scores, differences


def _read_predicted(path: Path, reference: Reference) -> dict[str, tuple[str, ...]]:
    predicted: dict[str, tuple[str, ...]] = {}
    for result in read_results(path):
        if result.id in predicted:
            raise InputError(
                f"{path.name} has the id {result.id!r} twice. Give each document its own id."
            )
        predicted[result.id] = result.types
    check_ids(predicted, reference, path.name)
    return predicted


def _warn_of_unlabelled_types(scores: Scores, reference: Reference) -> None:
    used = {name for answers in reference.values() for given in answers for name in given}
    if unused := [name for name in scores.by_type if name not in used]:
        logger.warning(
            "The reference never has %s, so each such prediction counts as wrong. If it was not "
            "labelled for them, name the types to score with --types.",
            ", ".join(unused),
        )
