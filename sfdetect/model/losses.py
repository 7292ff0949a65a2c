"""Losses for labels that may be hard, soft or unknown (NaN). Each gives one value for a row."""

import torch
from torch import Tensor
from torch.nn import functional


def sigmoid_loss(logits: Tensor, labels: Tensor) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(
        logits, labels.nan_to_num(), reduction="none"
    )
    return (each * ~labels.isnan()).sum(dim=1)


def softmax_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """`logits` has one more column than `labels`, for `none`. Several types share the target."""
    log_chances = logits.log_softmax(dim=1)
    present = labels.nan_to_num()
    total = present.sum(dim=1)
    shared = -(present * log_chances[:, :-1]).sum(dim=1) / total.clamp(min=1e-6)
    # What is left goes to `none`, or to any type that has not been ruled out.
    possible = functional.pad(labels.isnan(), (0, 1), value=True)
    otherwise = -log_chances.masked_fill(~possible, -torch.inf).logsumexp(dim=1)
    typed = total.clamp(max=1)
    return typed * shared + (1 - typed) * otherwise
