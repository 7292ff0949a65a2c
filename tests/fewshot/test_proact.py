import math

import pytest
import torch
from torch.distributions import Categorical, kl_divergence
from torch.testing import assert_close

from sfdetect.fewshot.baselines import DynamicMemory, inter_intra_loss
from sfdetect.fewshot.episodes import EpisodeSampler
from sfdetect.fewshot.proact import (
    Task,
    attend,
    consistency_loss,
    proact_loss,
    prototype_logits,
    query_loss,
)


@pytest.fixture
def tasks():
    vectors = torch.randn(2, 3, 6, 4, generator=torch.Generator().manual_seed(0))
    return [Task(task[:, :2], task[:, 2:]) for task in vectors]


def test_logits_are_negative_squared_distances():
    logits = prototype_logits(torch.tensor([[3.0, 4.0]]), torch.tensor([[0.0, 0.0], [3.0, 2.0]]))
    assert logits.tolist() == [[-25, -4]]


def test_paper_attention_reads_every_support_and_scales_outside_the_softmax(tasks):
    first, second = tasks
    keys = second.support.reshape(-1, 4)
    for before, after in zip(first, attend(first, second, "paper"), strict=True):
        vector = before[1, 0]
        weights = torch.tensor([math.exp(vector.dot(key)) for key in keys])
        assert_close(after[1, 0], vector + (weights / weights.sum()) @ keys / 2)


def test_released_attention_reads_its_own_type_and_leaves_queries_alone(tasks):
    first, second = tasks
    attended = attend(first, second, "released")
    vector, keys = first.support[1, 0], second.support[1]
    assert_close(attended.support[1, 0], vector + (keys @ vector / 2).softmax(0) @ keys)
    assert attended.query.equal(first.query)


def test_both_consistency_losses_match_their_definitions(tasks):
    first, second = tasks

    def divergence(queries, p, q):
        def beliefs(task):
            distances = torch.cdist(queries.query.reshape(-1, 4), task.support.mean(1))
            return Categorical(logits=-distances.square())

        return kl_divergence(beliefs(p), beliefs(q)).mean()

    paper = divergence(first, first, second) + divergence(second, second, first)
    released = (divergence(first, second, first) + divergence(second, second, first)) / 2 / 3
    assert_close(consistency_loss(first, second, "paper"), paper)
    assert_close(consistency_loss(first, second, "released"), released)


def test_with_both_switches_off_the_loss_is_that_of_proto(tasks):
    plain = sum(query_loss(task.query, task.support.mean(1)) for task in tasks) / 2
    assert_close(proact_loss(*tasks, "off", "off"), plain)
    assert_close(
        proact_loss(*tasks, "off", "paper", alpha=3),
        2 * plain + 3 * consistency_loss(*tasks, "paper"),
    )


@pytest.mark.parametrize("variant", ["paper", "released"])
def test_training_on_a_plain_matrix_learns_to_ignore_noise(variant):
    torch.manual_seed(0)
    labels = torch.arange(6).repeat(30)
    matrix = torch.cat([torch.randn(6, 4)[labels], torch.randn(180, 4)], 1)
    scale = torch.ones(8, requires_grad=True)
    optimiser = torch.optim.Adam([scale], 0.05)
    sampler = EpisodeSampler(labels.tolist(), 4, 3)
    for _ in range(40):
        pair = [
            Task(matrix[e.support] * scale, matrix[e.query] * scale) for e in sampler.draw_pair()
        ]
        optimiser.zero_grad()
        proact_loss(*pair, variant, variant).backward()
        optimiser.step()
    assert scale[:4].abs().mean() > 2 * scale[4:].abs().mean()


def test_inter_intra_is_zero_only_for_tight_and_separate_types():
    tight = torch.eye(2)[:, None].repeat(1, 2, 1)
    assert inter_intra_loss(tight) == 0
    assert inter_intra_loss(tight[:, :1]) == 0
    assert_close(inter_intra_loss(tight.transpose(0, 1)), torch.tensor(2.0))


def test_a_memory_prototype_depends_on_its_own_supports_in_any_order(tasks):
    memory, support = DynamicMemory(4), tasks[0].support
    assert_close(memory(support)[:1], memory(support[:1].flip(1)))
    assert not memory(support).allclose(support.mean(1))
