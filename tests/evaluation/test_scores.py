from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binom
from sklearn.metrics import precision_recall_fscore_support

from sfdetect.errors import InputError
from sfdetect.evaluation.cooccurrence import cooccurrence
from sfdetect.evaluation.scores import compare, score
from sfdetect.evaluation.thresholds import best_thresholds

TYPES = ["food", "med", "water"]
REFERENCE = {
    "1": [{"water"}, {"water"}, {"water", "food"}],
    "2": [{"med"}, {"med"}, set()],
    "3": [set(), set(), set()],
}
PREDICTED = {"1": ["water", "food"], "2": [], "3": ["med"]}
type_sets = st.frozensets(st.sampled_from(TYPES))


def triple(measure):
    return pytest.approx((measure.precision, measure.recall, measure.f1))


def test_a_hit_counts_once_for_each_vote_and_a_miss_once():
    assert triple(score(PREDICTED, REFERENCE).occurrence_weighted) == (4 / 5, 4 / 5, 4 / 5)


def test_misses_can_count_by_their_votes():
    scores = score(PREDICTED, REFERENCE, weight_misses=True)
    assert triple(scores.occurrence_weighted) == (4 / 5, 4 / 6, 8 / 11)
    assert "misses:votes" in scores.signature


def test_micro_takes_the_majority_as_true():
    scores = score(PREDICTED, REFERENCE)
    assert triple(scores.micro) == (1 / 3, 1 / 2, 2 / 5)
    assert (scores.by_type["food"].support, scores.by_type["food"].predicted) == (0, 1)


def test_half_of_the_annotators_are_no_majority():
    assert score({"1": ["med"]}, {"1": [{"med"}, set()]}).micro.precision == 0


def test_only_the_named_types_count_and_an_absent_one_does_not_lower_macro():
    scores = score(PREDICTED, REFERENCE, ["water", "evac"])
    assert scores.micro.f1 == scores.macro.f1 == scores.occurrence_weighted.f1 == 1


def test_files_without_any_type_score_zero():
    assert score({"1": []}, {"1": [set()]}, resamples=10).macro.f1 == 0


def test_a_mistyped_type_is_an_error():
    with pytest.raises(InputError, match="no type watr"):
        score(PREDICTED, REFERENCE, ["watr"])


def test_ids_must_match_to_the_character():
    with pytest.raises(InputError, match=r"predictions \(such as '7'.*reference \(such as '007'"):
        score({"7": []}, {"007": [set()]})


@given(st.lists(st.tuples(type_sets, type_sets), max_size=30))
def test_scores_agree_with_scikit_learn(pairs):
    pairs = [*pairs, (frozenset(), frozenset(TYPES))]
    predicted = {str(id): said for id, (said, _) in enumerate(pairs)}
    scores = score(predicted, {str(id): [true] for id, (_, true) in enumerate(pairs)})
    said, true = ([[name in pair[side] for name in TYPES] for pair in pairs] for side in (0, 1))
    for average in ("micro", "macro"):
        expected = precision_recall_fscore_support(true, said, average=average, zero_division=0)
        assert triple(getattr(scores, average)) == expected[:3]
    assert scores.occurrence_weighted == scores.micro


def finding(found, documents=200):
    return {str(id): ["water"] * (id < found) for id in range(documents)}


ALL_WATER = {str(id): [{"water"}] for id in range(200)}


def test_the_interval_of_recall_is_the_binomial_one_in_any_order():
    scores = score(finding(120), ALL_WATER, resamples=2000)
    expected = np.array(binom.interval(0.95, 200, 0.6)) / 200
    assert scores.micro.intervals["recall"] == pytest.approx(expected, abs=0.01)
    assert score(finding(120), dict(reversed(ALL_WATER.items())), resamples=2000) == scores


@pytest.mark.parametrize(("gained", "p_value"), [(0, 1), (2, 1 / 2), (4, 1 / 8), (30, 0)])
def test_the_paired_test_matches_the_sign_test(gained, p_value):
    test = compare(finding(100 + gained), finding(100), ALL_WATER, resamples=4000)["micro"]
    assert test.p_value == pytest.approx(p_value, abs=0.02)
    assert test.interval[0] <= test.difference <= test.interval[1]
    assert (test.difference > 0) == (gained > 0)


@given(arrays(np.float32, (12, 2), elements=st.floats(0, 1, width=32)), arrays(np.bool_, (12, 2)))
def test_no_threshold_beats_the_best_one(scores, truth):
    def micro_f1(thresholds):
        chosen = scores >= np.array(thresholds, np.float64)
        return 2 * (truth & chosen).sum() / max(truth.sum() + chosen.sum(), 1)

    best = max(map(micro_f1, product(*([*column, 2] for column in scores.T))))
    assert micro_f1(best_thresholds(scores, truth)) == pytest.approx(best)


def test_cooccurrence_rows_are_shares_with_none_last():
    documents = Counter({("food", "water"): 3, ("water",): 1, (): 9, ("water", "evac"): 2})
    assert cooccurrence(documents, TYPES).tolist() == [[0, 0, 1, 0], [0] * 4, [0.5, 0, 0, 0.5]]
