import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.errors import InputError
from sfdetect.fewshot.episodes import EpisodeSampler


@given(st.lists(st.integers(1, 20), min_size=4, max_size=7), st.integers(1, 5), st.booleans())
def test_pairs_share_types_and_rows_match_their_labels(sizes, shots, memory):
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    sampler = EpisodeSampler(labels, 3, shots, 2, null=0)
    for _ in range(3):
        first, second = sampler.draw_pair(memory)
        assert first.types == second.types
        assert first.types[0] == 0 and len(set(first.types)) == 4
        for episode in (first, second):
            assert episode.support.shape == (4, shots) and episode.query.shape == (4, 2)
            for label, rows in zip(episode.types, episode.rows.tolist(), strict=True):
                assert {labels[row] for row in rows} == {label}
                assert episode is second or len(set(rows)) == min(sizes[label], shots + 2)


def test_memory_gives_back_the_latest_samples_and_a_fresh_draw_does_not():
    sampler = EpisodeSampler(["a", "b"] * 200, 2, 3)

    def by_type(episode):
        return dict(zip(episode.types, episode.rows.tolist(), strict=True))

    earlier, _ = sampler.draw_pair()
    latest, remembered = sampler.draw_pair()
    assert by_type(remembered) == by_type(earlier) != by_type(latest)
    first, fresh = sampler.draw_pair(memory=False)
    assert by_type(fresh) != by_type(latest)
    assert len(torch.cat([first.rows, fresh.rows]).unique()) == 2 * 2 * 7


def test_draws_follow_the_seed_and_keep_to_the_given_rows():
    def draw(seed):
        return EpisodeSampler(list("abc") * 40, 2, 2, rows=range(60), seed=seed).draw().rows

    assert draw(1).equal(draw(1)) and not draw(1).equal(draw(2))
    assert draw(1).max() < 60


def test_null_does_not_count_as_a_way():
    with pytest.raises(InputError, match="fewer ways"):
        EpisodeSampler(["a", "b", "none"], 3, 1, null="none")
