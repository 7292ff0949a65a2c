import json

import pytest

import sfdetect
from sfdetect.speaker.answers import AnswerStore

WATER, THANKS = "nou pa gen dlo pou nou bwe", "Bondye pwoteje peyi nou"
BOTH = "Nou bezwen dlo ak manje"


@pytest.fixture
def store(demo_copy):
    return AnswerStore(sfdetect.Project(demo_copy))


def test_a_persons_answer_replaces_the_models(demo_copy, store):
    model = sfdetect.load(demo_copy, "cnn")
    water, thanks, both = model.predict([WATER, THANKS, BOTH])
    assert (water.types, thanks.types, water.answered) == (("water",), (), False)
    store.record(("1", WATER), suggested=["water"], correct=False, types=[])
    store.record(("2", THANKS), suggested=[], correct=False, types=["search"])

    struck, added, untouched = model.predict([f" {WATER}\r\n", THANKS, BOTH])
    assert (struck.types, struck.frames, struck.answered) == ((), (), True)
    assert [(one.type, one.score, one.evidence) for one in added.frames] == [("search", 1, ())]
    assert added.answered and added.scores["search"] == 1
    assert struck.priority < water.priority and added.priority > thanks.priority
    assert untouched == both


def test_a_bare_no_strikes_only_what_was_suggested(demo_copy, store):
    store.record(("1", BOTH), suggested=["water"], correct=False)
    store.record(("2", WATER), suggested=["water"], correct=False)
    store.record(("3", THANKS), suggested=[], correct=False)
    results = sfdetect.load(demo_copy, "cnn").predict([BOTH, WATER, THANKS])
    assert results.types == [("food",), (), ()]
    assert results.answered.tolist() == [False, True, False]


def test_predict_marks_the_answer_and_export_leaves_it_behind(cli, demo_copy, store, tmp_path):
    store.record(("1", THANKS), suggested=[], correct=False, types=["med"])
    row = json.loads(cli("-C", demo_copy, "predict", "-", "--model", "cnn", stdin=THANKS).stdout)
    assert (row["types"], row["answered"]) == (["med"], True)
    cli("-C", demo_copy, "export", tmp_path / "exported")
    assert not sfdetect.load(tmp_path / "exported").predict([THANKS])[0].answered
