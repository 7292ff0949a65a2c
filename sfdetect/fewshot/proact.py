"""Prototype classification and the ProAcT loss (Lai et al. 2021), on any vectors.

Where the paper and its authors' program differ, a switch offers `paper` and `released`.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div

from sfdetect.fewshot.settings import Variant


class Task(NamedTuple):
    """An episode's vectors. Both parts are (type, instance, width)."""

    support: Tensor
    query: Tensor


def prototype_logits(vectors: Tensor, prototypes: Tensor) -> Tensor:
    """Negative squared distances: (..., width) and (type, width) give (..., type)."""
    lengths = vectors.square().sum(-1, keepdim=True) + prototypes.square().sum(-1)
    return 2 * vectors @ prototypes.T - lengths


def query_loss(query: Tensor, prototypes: Tensor) -> Tensor:
    """The mean cross-entropy of a task's queries."""
    types, count, _ = query.shape
    truth = torch.arange(types, device=query.device).repeat_interleave(count)
    return cross_entropy(prototype_logits(query.flatten(0, 1), prototypes), truth)


def attend(task: Task, other: Task, variant: Variant) -> Task:
    """Add to a task's vectors what they find among the other task's supports."""
    scale = task.support.shape[-1] ** -0.5
    if variant == "paper":
        keys = other.support.flatten(0, 1)
        return Task(*(part + (part @ keys.T).softmax(-1) @ keys * scale for part in task))
    if variant == "released":
        # Each type looks only at its own supports, so queries are left alone: it would leak.
        weights = (task.support @ other.support.mT * scale).softmax(-1)
        return Task(task.support + weights @ other.support, task.query)
    return task


def consistency_loss(first: Task, second: Task, variant: Variant) -> Tensor:
    """How far the two tasks' prototypes disagree about the queries."""
    if variant == "off":
        return first.query.new_zeros(())
    queries = torch.stack([first.query.flatten(0, 1), second.query.flatten(0, 1)])
    by_first, by_second = (
        prototype_logits(queries, task.support.mean(1)).log_softmax(-1) for task in (first, second)
    )
    if variant == "released":
        return _divergence(by_second, by_first) / len(first.support)
    return _divergence(by_first[0], by_second[0]) + _divergence(by_second[1], by_first[1])


def proact_loss(
    first: Task,
    second: Task,
    attention: Variant = "paper",
    consistency: Variant = "released",
    alpha: float = 10.0,
) -> Tensor:
    """The loss of two tasks over the same types, in the same order."""
    first, second = attend(first, second, attention), attend(second, first, attention)
    own = torch.stack([query_loss(task.query, task.support.mean(1)) for task in (first, second)])
    # The paper sums the tasks' losses and the program averages them, which changes alpha's pull.
    classification = own.sum() if consistency == "paper" else own.mean()
    return classification + alpha * consistency_loss(first, second, consistency)


def _divergence(log_p: Tensor, log_q: Tensor) -> Tensor:
    """KL(p ‖ q), averaged over queries."""
    return kl_div(log_q, log_p, reduction="none", log_target=True).sum(-1).mean()
