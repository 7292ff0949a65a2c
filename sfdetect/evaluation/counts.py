"""Hits, false alarms and misses, and the scores that follow from them.

A table of counts ends in two axes: a row for each type and one for the occurrence-weighted
total, then true positives, false positives and false negatives.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import InputError
from sfdetect.situations import builtin_types, in_order
from sfdetect.text.names import listed_names

Predicted = Mapping[str, Collection[str]]
Reference = Mapping[str, Sequence[frozenset[str]]]
"""For each document, the types that each annotator gave."""
LooseReference = Mapping[str, Collection[str] | Sequence[Collection[str]]]
Array = NDArray[np.float64]

AVERAGES = ("occurrence_weighted", "micro", "macro")


@dataclass(frozen=True)
class Outcomes:
    """Documents with equal counts share a row, so resampling costs little on a large file."""

    types: tuple[str, ...]
    counts: NDArray[np.int32]
    """Shaped (rows, systems, types + 1, 3)."""
    documents: NDArray[np.int64]
    """How many documents each row stands for."""

    def total(self, documents: NDArray[np.int64]) -> Array:
        """The summed counts when each row is taken so many times. Leading axes are kept."""
        return np.tensordot(documents.astype(np.float64), self.counts.astype(np.float64), axes=1)


def count_outcomes(
    systems: Sequence[Predicted],
    reference: Reference,
    types: Iterable[str] | None,
    weight_misses: bool,
) -> Outcomes:
    for system in systems:
        check_ids(system, reference)
    cases = Counter(
        (tuple([frozenset(listed_names(system[id])) for system in systems]), tuple(answers))
        for id, answers in reference.items()
    )
    seen = {name for case in cases for given in chain(*case) for name in given}
    names = _scored_types(types, seen)
    chosen = np.stack(
        [_votes([[said[index]] for said, _ in cases], names) > 0 for index in range(len(systems))],
        axis=1,
    )
    votes = _votes([answers for _, answers in cases], names)[:, None]
    annotators = np.array([len(answers) for _, answers in cases])[:, None, None]

    majority = 2 * votes > annotators
    by_type = np.stack([chosen & majority, chosen & ~majority, ~chosen & majority], axis=-1)
    misses = votes if weight_misses else votes > 0
    weighted = np.stack([chosen * votes, chosen & (votes == 0), ~chosen * misses], axis=-1)
    counts = np.concatenate([by_type, weighted.sum(axis=2, keepdims=True)], axis=2, dtype=np.int32)

    # Sorting the rows also keeps seeded resamples the same in whatever order the files came.
    flat = counts.reshape(len(cases), -1)
    keys = flat.view(f"V{flat.strides[0]}").ravel()
    _, examples, row_of = np.unique(keys, return_index=True, return_inverse=True)
    documents = np.bincount(row_of, weights=list(cases.values())).astype(np.int64)
    return Outcomes(names, counts[examples], documents)


def majority_types(answers: Sequence[Collection[str]]) -> frozenset[str]:
    """The types that more than half of a document's annotators gave."""
    votes = Counter(name for given in answers for name in set(given))
    return frozenset(name for name, count in votes.items() if 2 * count > len(answers))


def by_annotator(reference: LooseReference) -> Reference:
    """A document's plain list of types is one annotator's."""
    return {
        id: (frozenset(listed_names(answers)),)  # type: ignore[arg-type]
        if all(isinstance(one, str) for one in answers)
        else tuple(map(frozenset, answers))
        for id, answers in reference.items()
    }


def check_ids(predicted: Predicted, reference: Reference, name: str = "the predictions") -> None:
    if not reference:
        raise InputError("The reference has no documents, so there is nothing to score.")
    if predicted.keys() == reference.keys():
        return
    problems = [
        f"{len(ids):,} only in {side} (such as {', '.join(map(repr, ids[:3]))})"
        for side, ids in (
            (name, [id for id in predicted if id not in reference]),
            ("the reference", [id for id in reference if id not in predicted]),
        )
        if ids
    ]
    raise InputError(
        f"The ids do not match: {'; '.join(problems)}. Tag exactly the documents of the "
        "reference, and check that a spreadsheet has not dropped zeros from the ids."
    )


def rates(counts: Array) -> Array:
    """Precision, recall and F1 in place of the last axis. What is undefined is 0."""
    hits, false_alarms, misses = np.moveaxis(counts, -1, 0)
    wholes = np.stack([false_alarms, misses, (false_alarms + misses) / 2], -1) + hits[..., None]
    return np.divide(hits[..., None], wholes, out=np.zeros_like(wholes), where=wholes > 0)


def measures(counts: Array) -> Array:
    """The `rates` of each of `AVERAGES`, then of each type."""
    by_type = counts[..., :-1, :]
    type_rates = rates(by_type)
    occurring = by_type.any(axis=-1).sum(axis=-1)[..., None]
    averages = (
        rates(counts[..., -1, :]),
        rates(by_type.sum(axis=-2)),
        type_rates.sum(axis=-2) / np.maximum(occurring, 1),
    )
    return np.concatenate([np.stack(averages, axis=-2), type_rates], axis=-2)


def _scored_types(wanted: Iterable[str] | None, seen: set[str]) -> tuple[str, ...]:
    if wanted is None:
        return in_order(seen)
    names = in_order(listed_names(wanted))
    known = in_order([*seen, *builtin_types()])
    unknown = [name for name in names if name not in known]
    if unknown or not names:
        problem = f"There is no type {', '.join(unknown)}" if names else "No type was named"
        raise InputError(f"{problem}. Choose from: {', '.join(known)}.")
    return names


def _votes(rows: Sequence[Sequence[frozenset[str]]], names: Sequence[str]) -> NDArray[np.int32]:
    column_of = {name: column for column, name in enumerate(names)}
    cells = [
        row * len(names) + column_of[name]
        for row, answers in enumerate(rows)
        for name in chain(*answers)
        if name in column_of
    ]
    votes = np.bincount(np.array(cells, dtype=np.int64), minlength=len(rows) * len(names))
    return votes.reshape(len(rows), len(names)).astype(np.int32)
