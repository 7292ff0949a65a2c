import json
from xml.etree import ElementTree

import numpy as np
import pytest

from sfdetect.formats.tables import read_table, write_table
from sfdetect.pipeline.asking import choose_messages
from sfdetect.project import Project
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.informative import most_informative
from sfdetect.speaker.records import Answer, text_key


@pytest.fixture
def trained(demo_copy):
    return Project(demo_copy)


def agree(project, questions):
    answers = [Answer(one.message, "a", one.suggested, True) for one in questions]
    AnswerStore(project).record_all(answers)


def test_doubtful_varied_and_rare_messages_come_first():
    texts = [f"dlo {a} {b}" for a in "abcdefgh" for b in "uvwxyz"]
    logits = np.full((len(texts) + 3, 2), -9, np.float32)
    logits[: len(texts), 0] = np.linspace(0.2, 6, len(texts))
    texts += ["nou swaf", "Nou swaf 2!", "yon bonm"]
    logits[-3:] = [[0, -9], [0, -9], [-9, -3]]
    chosen = [texts[row] for row in most_informative(texts, logits, 49, [])]
    assert chosen[0] == "nou swaf" and "Nou swaf 2!" not in chosen
    assert most_informative(texts, logits, 1, ["NOU SWAF"]) == [0]

    logits[: len(texts) - 3, 0] -= 7  # Now each type is as rare as the other.
    assert len(texts) - 1 in most_informative(texts, logits - 0.1, 2, [])


@pytest.mark.parametrize("strategy", ["informative", "random"])
def test_batches_never_repeat_a_message_and_keep_a_fifth_at_random(trained, strategy):
    first = choose_messages(trained, 50, strategy=strategy)
    assert choose_messages(trained, 50, strategy=strategy) == first
    assert [sum(one.random for one in first[:end]) for end in (25, 50)] == [5, 10]
    assert AnswerStore(trained).draws() == {text_key(one.text) for one in first if one.random}

    agree(trained, first)
    rest = choose_messages(trained, 1000, strategy=strategy)
    agree(trained, rest)
    counts = AnswerStore(trained).counts()
    assert 280 < counts.messages == len(first) + len(rest) <= 300
    assert counts.random == round(counts.messages / 5)
    assert choose_messages(trained, 10, strategy=strategy) == []


def test_the_random_sample_does_not_depend_on_what_was_chosen_before(trained):
    sample = {text_key(one.text) for one in choose_messages(trained, 200) if one.random}
    AnswerStore(trained).path.unlink()
    for _ in range(2):
        agree(trained, choose_messages(trained, 100))
    assert AnswerStore(trained).draws() == sample


def test_a_filled_sheet_is_not_overwritten_until_it_is_imported(cli, demo_copy):
    path = demo_copy / "review.csv"
    export = "-C", demo_copy, "review", "export", "-n", 5, "-o"
    cli(*export, path)
    cli(*export, path)
    sheet = read_table(path)
    assert sheet.header == ["id", "text", "suggested", "correct", "types"]
    sheet.rows[0][3] = "yes"
    write_table(path, sheet.header, sheet.rows)
    assert "Import it first" in cli(*export, path, fails=True).output
    assert "input" in cli(*export, demo_copy / "inputs" / "messages.csv", fails=True).output
    cli("-C", demo_copy, "review", "import", path)
    cli(*export, path)
    assert sheet.rows[0][0] not in read_table(path).column("id")


def test_label_studio_tasks_go_out_and_come_back(cli, trained):
    path = trained.path("tasks.json")
    cli("-C", trained.root, "review", "export", "-n", 20, "-o", path)
    tasks = json.loads(path.read_bytes())
    setup = ElementTree.parse(trained.path("tasks.label-studio.xml"))
    store = AnswerStore(trained)
    assert tuple(choice.get("value") for choice in setup.iter("Choice")) == store.type_names

    accepted = {}
    for task in tasks:
        result = task["predictions"][0]["result"]
        assert all(part["from_name"] == setup.find("Choices").get("name") for part in result)
        task["annotations"] = [{"result": result, "completed_by": {"id": 3}}]
        accepted[task["data"]["message_id"]] = tuple(
            result[0]["value"]["choices"] if result else ()
        )
    path.write_text(json.dumps(tasks), encoding="utf-8")
    cli("-C", trained.root, "review", "import", path)
    assert {answer.message.id: answer.types for answer in store.answers()} == accepted
    assert any(accepted.values()) and store.counts() == (20, 4, {"3": 20})
