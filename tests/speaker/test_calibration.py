from dataclasses import replace

import numpy as np
import pytest

import sfdetect
from sfdetect.formats.references import read_reference
from sfdetect.formats.tables import read_table, write_table
from sfdetect.model.aggregation import log_odds
from sfdetect.model.storage import load_card, load_model
from sfdetect.pipeline.choices import Choices
from sfdetect.pipeline.materials import Materials
from sfdetect.project.inputs import load_messages
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.calibration import calibrate
from sfdetect.speaker.estimate import estimate
from sfdetect.speaker.records import Answer, Message


@pytest.fixture
def calibrated(demo_copy):
    """The demo's card before and after random answers, which `reply` makes from the model's."""
    project, model = sfdetect.Project(demo_copy), load_model(demo_copy / "model")

    def run(count, reply):
        messages, store = load_messages(project)[:count], AnswerStore(project)
        store.remember_draws(text for _, text in messages)
        suggestions = model.predict(text for _, text in messages).types
        store.record_all(
            Answer(Message(*message), "a", types, *reply(types))
            for message, types in zip(messages, suggestions, strict=True)
        )
        lesson = Materials(project, Choices.of(model.card)).lesson
        return model.card, calibrate(project, model, lesson).card

    return run


def moves(before, after):
    change = log_odds(after.thresholds) - log_odds(before.thresholds)
    return dict(zip(before.type_names, change, strict=True))


def test_a_type_that_the_speaker_keeps_striking_gets_a_higher_threshold(calibrated):
    before, after = calibrated(300, lambda types: (False, tuple(set(types) - {"water"})))
    moved = moves(before, after)
    assert moved["water"] > 1 > abs(moved["food"])
    assert np.argmin(after.cascade.shifts) == before.type_names.index("water")


def test_a_few_wrong_answers_do_not_wreck_the_thresholds(calibrated):
    before, after = calibrated(3, lambda types: (False, ("terrorism",)))
    assert all(abs(move) < 1.5 for move in moves(before, after).values())
    assert abs(after.cascade.weight - before.cascade.weight) < 0.15


def test_bare_noes_move_no_threshold_and_give_no_estimate(calibrated):
    before, after = calibrated(60, lambda types: (False, None))
    assert after.thresholds == pytest.approx(before.thresholds)
    assert "estimate" not in after.training


def test_a_model_without_teachers_is_calibrated_on_the_sample_alone(demo_copy):
    project, model = sfdetect.Project(demo_copy), load_model(demo_copy / "model")
    model.card = replace(model.card, cascade=None)
    store, message = AnswerStore(project), Message("1", "nou pa gen dlo pou nou bwe")
    store.record(message, suggested=["water"], correct=False, types=[])
    unmoved = calibrate(project, model, None).card
    assert unmoved.thresholds == pytest.approx(model.card.thresholds)
    assert "estimate" not in unmoved.training
    store.remember_draws([message.text])
    moved = calibrate(project, model, None).card
    assert moves(model.card, moved)["water"] > 0 and moved.training["estimate"]["precision"][0] == 0


def test_the_intervals_hold_the_truth_about_as_often_as_they_claim():
    random, held = np.random.default_rng(0), []
    for _ in range(150):
        labels = random.random((100, 4)) < 0.1
        chosen = random.random(labels.shape) < np.where(labels, 0.6, 0.1)
        found = estimate(chosen, labels.astype(np.float32), np.ones(100, bool))
        truths = {"precision": 0.4, "recall": 0.6}
        held += [found[name][1] <= truth <= found[name][2] for name, truth in truths.items()]
    assert 0.91 < np.mean(held) < 0.99


def test_a_small_flawless_sample_claims_no_certainty():
    found = estimate(np.ones((3, 1), bool), np.ones((3, 1), np.float32), np.ones(3, bool))
    value, low, high = found["precision"]
    assert value == high == 1 and low < 0.6


def test_the_model_learns_from_a_sheet_and_is_measured_on_its_random_share(cli, demo_copy):
    """This speaker counts every need for water as one for utilities too."""
    path, reference = demo_copy / "review.xlsx", read_reference(demo_copy / "inputs/reference.csv")
    cli("-C", demo_copy, "review", "export", "-n", 200, "-o", path)
    sheet = read_table(path)
    for row in sheet.rows:
        (types,) = reference[row[0]]
        row[3:] = "no", " ".join(types | {"utils"} if "water" in types else types) or "none"
    write_table(path, sheet.header, sheet.rows)
    unseen, before = ["Tanpri pote dlo pou nou, nou swaf"], load_model(demo_copy / "model")
    assert before.predict(unseen).types == [("water",)]

    cli("-C", demo_copy, "review", "import", path)
    assert "On 40 answers drawn at random: precision" in cli("-C", demo_copy, "train").output
    card = load_card(demo_copy / "model")
    assert card.training["sources"]["A"] == 160
    assert card.cascade.weight < before.card.cascade.weight
    assert sfdetect.load(demo_copy).predict(unseen).types == [("utils", "water")]
