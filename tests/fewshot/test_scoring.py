import numpy as np
import pytest

from sfdetect.fewshot.scoring import Evaluation, estimate


def test_null_earns_nothing_and_costs_precision_or_recall():
    truth = np.array([[0, 0, 1, 1, 2, 2]] * 3)
    predicted = np.array([[0, 1, 1, 1, 2, 2], [0, 0, 0, 1, 2, 1], [0] * 6])
    result = Evaluation(("NULL", "a", "b"), truth, predicted)
    scores = result.scores()
    assert scores["precision"] == pytest.approx([4 / 5, 2 / 3, 0])
    assert scores["recall"] == pytest.approx([1, 2 / 4, 0])
    assert scores["f1"] == pytest.approx([8 / 9, 4 / 7, 0])
    assert result.confusion().tolist() == [[5, 1, 0], [3, 3, 0], [2, 1, 3]]


def test_without_null_f1_is_accuracy():
    result = Evaluation(("a", "b"), np.array([[0, 0, 1, 1]]), np.array([[0, 0, 0, 1]]))
    assert result.scores()["f1"] == [0.75]


def test_the_interval_is_students():
    assert estimate([1, 2, 3]) == pytest.approx((2, 4.3027 / 3**0.5), abs=1e-4)
