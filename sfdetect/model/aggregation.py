"""Choosing a text's types from its scores."""

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import InputError
from sfdetect.model.card import Card

TOP_K = 3


def choose_types(scores: NDArray[np.float32], card: Card) -> NDArray[np.bool_]:
    if card.aggregate == "threshold":
        return scores >= np.array(card.thresholds)
    above_mean = scores > np.array(card.means)
    if card.aggregate == "mean":
        return above_mean
    if card.aggregate == "top-k":
        ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
        return above_mean & (ranks < TOP_K)
    raise InputError(f"{card.aggregate} is no aggregation. Use threshold, top-k or mean.")


def sigmoid(logits: NDArray[np.floating]) -> NDArray[np.float32]:
    return (1 / (1 + np.exp(-np.maximum(logits, -60)))).astype(np.float32, copy=False)


def log_odds(chances: NDArray[np.floating] | tuple[float, ...]) -> NDArray[np.float32]:
    inside = np.clip(np.asarray(chances, np.float64), 1e-7, 1 - 1e-7)
    return np.log(inside / (1 - inside)).astype(np.float32)


def doubts(logits: NDArray[np.float32], thresholds: tuple[float, ...]) -> NDArray[np.float32]:
    """How far each text's closest type is from its threshold, in log-odds."""
    return np.abs(logits - log_odds(thresholds)).min(axis=1)
