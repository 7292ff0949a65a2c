from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.model.aggregation import doubts
from sfdetect.model.card import Cascade, Opinion
from sfdetect.teachers.calibration import with_margins
from sfdetect.teachers.cascade import consult
from sfdetect.teachers.lesson import Lesson

SMALL, LARGE = Opinion("small", True, "small", 0.4), Opinion("large", False, "large", 0.6)
CASCADE = Cascade((SMALL, LARGE), margin=1.0, weight=0.6, shifts=(0.2, -0.1))
THRESHOLDS = (0.5, 0.3)


def lesson_on(passages, seed):
    """What two teachers have said, and the CNN's own log-odds."""
    own, small, large = np.random.default_rng(seed).normal(-3, 3, (3, len(passages), 2))
    said = {
        name: dict(zip(passages, rows, strict=True))
        for name, rows in (("small", small), ("large", large))
    }
    return Lesson((SMALL, LARGE), passages, small, 0.1, said, None), own.astype(np.float32)


@given(st.lists(st.text("abcdef", min_size=1, max_size=3), min_size=1, max_size=9), st.integers(0))
def test_unsure_texts_get_the_best_passage_of_the_teachers_average(texts, seed):
    lesson, own = lesson_on([*"abcdefghi"], seed)
    own = own[: len(texts)]
    result = consult(CASCADE, THRESHOLDS, texts, own, lesson.ask, cut=list)
    for text, before, after, doubt in zip(texts, own, result, doubts(own, THRESHOLDS), strict=True):
        best = (0.4 * lesson.ask(SMALL, text) + 0.6 * lesson.ask(LARGE, text)).max(axis=0)
        expected = 0.4 * before + 0.6 * (best + CASCADE.shifts) if doubt < 1 else before
        assert after == pytest.approx(expected, abs=1e-5)


def test_the_costly_teacher_reads_only_what_the_small_one_leaves_in_doubt():
    lesson, own = lesson_on(list(map(str, range(1000))), seed=0)
    cascade, read = with_margins(CASCADE, THRESHOLDS, lesson, own), {}

    def ask(teacher, passages):
        read[teacher.encoder] = list(map(int, passages))
        return lesson.ask(teacher, passages)

    consult(cascade, THRESHOLDS, lesson.passages, own, ask)
    assert (len(read["small"]), len(read["large"])) == (160, 80)
    alone = replace(cascade, opinions=(SMALL,))
    left = doubts(consult(alone, THRESHOLDS, lesson.passages, own, lesson.ask), THRESHOLDS)
    assert left[read["large"]].max() < left[np.setdiff1d(read["small"], read["large"])].min()
