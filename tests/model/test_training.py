import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from sfdetect.model.aggregation import choose_types
from sfdetect.model.card import Card
from sfdetect.model.losses import sigmoid_loss, softmax_loss
from sfdetect.model.network import Network
from sfdetect.model.presets import PRESETS

UNKNOWN = math.nan


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([1, 0], -math.log(0.5)),
        ([1, 1], -(math.log(0.5) + math.log(0.3)) / 2),
        ([0, 0], -math.log(0.2)),
        ([0, UNKNOWN], -math.log(0.3 + 0.2)),
    ],
)
def test_softmax_loss(labels, expected):
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log()
    assert softmax_loss(logits, torch.tensor([labels]).float()).item() == pytest.approx(expected)


def test_an_unknown_label_teaches_nothing():
    logits = torch.zeros(1, 3, requires_grad=True)
    sigmoid_loss(logits, torch.tensor([[1, UNKNOWN, 0.25]])).sum().backward()
    assert logits.grad.tolist() == [[-0.5, 0, 0.25]]


def test_only_the_features_feel_the_reversed_gradient():
    network = Network(PRESETS["paper"], 4, 3)
    features = torch.rand(5, 900, requires_grad=True)
    wanted = [features, network.language_head[0].weight]
    plain = torch.autograd.grad(network.language_head(features).sum(), wanted)
    reversed_ = torch.autograd.grad(network.language_logits(features, 0.1).sum(), wanted)
    torch.testing.assert_close(reversed_[0], -0.1 * plain[0])
    torch.testing.assert_close(reversed_[1], plain[1])


@pytest.mark.parametrize(
    ("aggregate", "expected"), [("threshold", "ab"), ("mean", "acde"), ("top-k", "ac")]
)
def test_aggregation(aggregate, expected):
    card = Card("hat", tuple("abcde"), (1,), False, "", (0.5,) * 5, (0.1, 0.7, 0.1, 0.1, 0.1))
    scores = np.array([[0.9, 0.6, 0.4, 0.3, 0.2]], np.float32)
    (chosen,) = choose_types(scores, replace(card, aggregate=aggregate))
    assert "".join(np.array(card.columns)[chosen]) == expected
