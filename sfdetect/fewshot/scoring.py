"""Scoring a learner on random episodes of types that it has not seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import NULL, Dataset
from sfdetect.fewshot.episodes import EpisodeSampler
from sfdetect.fewshot.learner import Learner
from sfdetect.fewshot.proact import prototype_logits


class Estimate(NamedTuple):
    """A mean and the half-width of its 95% t interval."""

    mean: float
    margin: float


def estimate(values: ArrayLike) -> Estimate:
    from scipy.special import stdtrit

    sample = np.asarray(values, dtype=float)
    error = sample.std(ddof=1) / np.sqrt(len(sample))
    return Estimate(float(sample.mean()), float(stdtrit(len(sample) - 1, 0.975) * error))


@dataclass(frozen=True)
class Evaluation:
    """`truth` and `predicted` are (episode, query), and hold positions in `types`."""

    types: tuple[str, ...]
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]

    def scores(self) -> dict[str, NDArray[np.float64]]:
        """Each episode's micro precision, recall and F1. A correct NULL earns nothing."""
        is_event = np.array([label != NULL for label in self.types])
        right = ((self.truth == self.predicted) & is_event[self.truth]).sum(1)
        claimed, wanted = is_event[self.predicted].sum(1), is_event[self.truth].sum(1)
        return {
            "precision": right / np.maximum(claimed, 1),
            "recall": right / wanted,
            "f1": 2 * right / (claimed + wanted),
        }

    def confusion(self) -> NDArray[np.int64]:
        """Counts of queries, by true type (rows) and predicted type (columns)."""
        counts = np.zeros((len(self.types),) * 2, dtype=np.int64)
        np.add.at(counts, (self.truth, self.predicted), 1)
        return counts


@torch.no_grad()
def evaluate(
    learner: Learner,
    dataset: Dataset,
    split: str = "test",
    *,
    ways: int = 5,
    shots: int = 5,
    episodes: int = 500,
    seed: int = 0,
) -> Evaluation:
    """The episodes depend only on the data and the arguments, so evaluations can be paired."""
    rows = dataset.split(learner.settings.fold, split)
    labels = [dataset.instances[row].label for row in rows]
    sampler = EpisodeSampler(labels, ways, shots, null=NULL, seed=seed)
    for label, pool in sampler.pools.items():
        if len(pool) < shots + sampler.queries:
            raise InputError(
                f"The {split} type {label} has {len(pool)} instances, too few for {shots} supports "
                f"and {sampler.queries} other queries. Ask for fewer shots."
            )
    types = tuple(sorted(set(labels), key=lambda label: (label != NULL, label)))
    vectors = learner.eval().embed(torch.tensor(rows))
    truth, predicted = [], []
    for _ in range(episodes):
        episode = sampler.draw()
        drawn = np.array([types.index(str(label)) for label in episode.types])
        prototypes = learner.prototypes(vectors[episode.support])
        nearest = prototype_logits(vectors[episode.query.flatten()], prototypes).argmax(-1)
        truth.append(drawn.repeat(sampler.queries))
        predicted.append(drawn[nearest.cpu().numpy()])
    return Evaluation(types, np.array(truth), np.array(predicted))


def usual_ways(dataset: Dataset, fold: int, split: str, shots: int) -> int:
    """The paper pairs 5 ways with 5 shots and 10 with 10; a small split may have fewer."""
    types = {dataset.instances[row].label for row in dataset.split(fold, split)} - {NULL}
    return max(1, min(max(shots, 5), len(types)))
