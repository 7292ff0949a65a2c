"""Learning, by ProAcT episodes over the built-in corpus, how to compare trigger words.

A full projection overfits eleven types within a few dozen episodes. So there is one weight for
each octave of the vectors' dimensions, and types that training never sees decide when to stop.
"""

import random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sfdetect.fewshot.episodes import Episode, EpisodeSampler
from sfdetect.fewshot.new_types.bags import read_bags
from sfdetect.fewshot.proact import Task, proact_loss, query_loss
from sfdetect.formats.labelled import read_labelled
from sfdetect.lexicon.english import unit_rows
from sfdetect.model.cnn import Cnn
from sfdetect.resources import corpus_files
from sfdetect.situations import builtin_types

_WAYS, _SHOTS = 3, 5
_EPISODES, _CHECK_EVERY, _CHECKS = 60, 10, 40
_RATE = 0.02
_LENGTH = 3
_FIRST_OCTAVE = 4


def learn_metric(model: Cnn) -> NDArray[np.float32]:
    """A weight for each dimension of the model's word vectors."""
    triggers, labels = _triggers(model)
    octaves = (torch.arange(triggers.shape[1]) // _FIRST_OCTAVE + 1).log2().round().long()
    log_weights = torch.zeros(int(octaves[-1]) + 1, requires_grad=True)

    def task(episode: Episode) -> Task:
        weighted = triggers[episode.rows] * log_weights.exp()[octaves]
        placed = _LENGTH * torch.nn.functional.normalize(weighted, dim=-1)
        return Task(placed[:, :_SHOTS], placed[:, _SHOTS:])

    def sampler(types: set[str]) -> EpisodeSampler:
        rows = [row for row, label in enumerate(labels) if label is None or label in types]
        return EpisodeSampler(labels, _WAYS, _SHOTS, rows=rows)

    held_out = set(list(builtin_types())[::3])
    training, checking = sampler(set(builtin_types()) - held_out), sampler(held_out)
    checks = [checking.draw() for _ in range(_CHECKS)]
    optimiser = torch.optim.Adam([log_weights], _RATE)
    tried = []
    for step in range(_EPISODES + 1):
        if step % _CHECK_EVERY == 0:
            with torch.no_grad():
                losses = [query_loss(one.query, one.support.mean(1)) for one in map(task, checks)]
                tried.append((float(sum(losses)), log_weights.exp()[octaves].numpy()))
        optimiser.zero_grad()
        first, second = map(task, training.draw_pair())
        proact_loss(first, second).backward()
        optimiser.step()
    return min(tried, key=lambda attempt: attempt[0])[1]


def _triggers(model: Cnn) -> tuple[Tensor, list[str | None]]:
    """The corpus marks none, so a text's word nearest its type's labels stands in for one.

    Any word of a text with no type is a NULL.
    """
    rows = [row for file in corpus_files() for row in read_labelled(file) if len(row.types) < 2]
    types = builtin_types()
    named = [" ".join(one.labels) for one in types.values()]
    members, _, vectors = read_bags(model, named + [row.text for row in rows])
    vectors = unit_rows(vectors)
    nearness = {
        name: vectors @ vectors[own].mean(axis=0) for name, own in zip(types, members, strict=False)
    }
    choose = random.Random(0).choice
    picks = [
        own[nearness[row.types[0]][own].argmax()] if row.types else choose(own.tolist())
        for row, own in zip(rows, members[len(types) :], strict=True)
    ]
    return torch.from_numpy(vectors[picks]), [row.types[0] if row.types else None for row in rows]
