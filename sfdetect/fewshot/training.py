"""Episodic training, which keeps the weights that score best on the dev types."""

import copy
import logging
from dataclasses import dataclass

import torch

from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import NULL, Dataset
from sfdetect.fewshot.episodes import EpisodeSampler
from sfdetect.fewshot.learner import Learner
from sfdetect.fewshot.scoring import evaluate, usual_ways
from sfdetect.fewshot.settings import Settings
from sfdetect.progress import track

logger = logging.getLogger(__name__)

_MOST_BETWEEN_CHECKS = 500
_FEWEST_CHECKS = 4
_DEV_EPISODES = 200


@dataclass(frozen=True)
class Trained:
    learner: Learner
    dev_f1: dict[int, float]  # By the number of episodes trained.


def train(dataset: Dataset, settings: Settings) -> Trained:
    rows = dataset.split(settings.fold, "train")
    labels = [item.label for item in dataset.instances]
    sampler = EpisodeSampler(
        labels, settings.ways, settings.shots, null=NULL, rows=rows, seed=settings.seed
    )
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        learner = Learner(dataset.instances, settings)
        learner.encoder.calibrate(rows)
        dev_f1 = _fit(learner, sampler, dataset) if settings.episodes else {}
    return Trained(learner.eval(), dev_f1)


def _fit(learner: Learner, sampler: EpisodeSampler, dataset: Dataset) -> dict[int, float]:
    settings = learner.settings
    kind = torch.optim.Adam if settings.optimiser == "adam" else torch.optim.SGD
    optimiser = kind(learner.parameters(), lr=settings.rate, fused=True)
    interval = max(1, min(_MOST_BETWEEN_CHECKS, settings.episodes // _FEWEST_CHECKS))
    dev_f1: dict[int, float] = {}
    for done in track(range(1, settings.episodes + 1), "Training"):
        optimiser.zero_grad()
        loss = learner.train().loss(sampler)
        if not loss.isfinite():
            raise InputError(f"Training diverged at episode {done}. Use a lower --rate.")
        loss.backward()
        optimiser.step()
        if (settings.episodes - done) % interval == 0 and done >= interval:
            f1 = _dev_f1(learner, dataset)
            logger.info("Episode %d: dev F1 %.1f", done, 100 * f1)
            if f1 > max(dev_f1.values(), default=-1):
                best = copy.deepcopy(learner.state_dict())
            dev_f1[done] = f1
    learner.load_state_dict(best)
    return dev_f1


def _dev_f1(learner: Learner, dataset: Dataset) -> float:
    shots = learner.settings.shots
    ways = usual_ways(dataset, learner.settings.fold, "dev", shots)
    # Seed 1 keeps these episodes apart from the ones that `evaluate` reports by default.
    result = evaluate(
        learner, dataset, "dev", ways=ways, shots=shots, episodes=_DEV_EPISODES, seed=1
    )
    return float(result.scores()["f1"].mean())
