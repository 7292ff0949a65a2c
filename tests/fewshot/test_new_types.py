import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sfdetect
from sfdetect.errors import ModelError, NewerModelError
from sfdetect.fewshot.new_types import add_type
from sfdetect.formats.tables import read_table
from sfdetect.project.type_definitions import (
    checked_definition,
    read_definitions,
    read_examples,
    write_definition,
)
from sfdetect.speaker.answers import AnswerStore

MONEY = [
    "Nou pa gen lajan pou achte anyen",
    "Tanpri voye kòb pou fanmi Zorblatin",
    "Mwen pèdi tout lajan m",
    "We have no cash left",
    "Bank la fèmen, m pa ka jwenn lajan",
]
TEXTS = [
    "Nou bezwen dlo ak lajan",
    "Nou bezwen dlo",
    "Please send us money",
    "",
    "Bonjou tout moun",
]


@pytest.fixture(scope="module")
def with_money(cli, demo, tmp_path_factory):
    folder = shutil.copytree(demo, tmp_path_factory.mktemp("money") / "project")
    examples = folder.with_name("money.txt")
    examples.write_text("\n".join(MONEY), encoding="utf-8")
    cli("-C", folder, "types", "add", "Money", "--examples", examples, "--description", "cash aid")
    return folder


@pytest.fixture
def folder(with_money, tmp_path):
    return shutil.copytree(with_money, tmp_path / "project")


@pytest.fixture(scope="module")
def model(with_money):
    return sfdetect.load(with_money, "cnn")


def tagged(folder, texts=TEXTS):
    return sfdetect.load(folder, "cnn").predict(texts)


def test_finds_the_type_in_both_languages_and_shows_why(model):
    results = model.predict(TEXTS)
    assert ["money" in one.types for one in results] == [True, False, True, False, False]
    frame = results[0].frames[-1]
    (evidence,) = frame.evidence
    assert (frame.type, frame.score) == ("money", results[0].scores["money"])
    assert (TEXTS[0][evidence.start : evidence.end], evidence.gloss) == ("lajan", "money")


def test_other_types_do_not_change(demo, model):
    texts = read_table(demo / "inputs" / "messages.csv").column("text")
    before, after = tagged(demo, texts), model.predict(texts)
    assert after.type_names == (*before.type_names, "money")
    assert np.array_equal(after.scores[:, :-1], before.scores)
    assert np.array_equal(after.priority, before.priority)
    assert [tuple(f for f in own if f.type != "money") for own in after.frames] == before.frames
    assert 0 < after.chosen[:, -1].mean() < 0.05


@given(st.lists(st.lists(st.sampled_from(["lajan", "lajann", "cash", "."]) | st.text(max_size=6))))
def test_a_result_does_not_depend_on_the_other_texts(model, pieces):
    texts = [" ".join(own) for own in pieces]
    assert list(model.predict(texts)) == [model.predict([text])[0] for text in texts]


def test_a_marked_word_needs_no_dictionary_but_must_not_be_private(folder, model, caplog):
    examples = ["Nou bezwen [kwizgo]", "Pa gen [kwizgo] isit", "Voye [vrandiplo] pou nou"]
    add_type(sfdetect.Project(folder), "diapers", examples)
    results = tagged(folder, ["Kwizgo souple", "vrandiplo souple", *TEXTS])
    assert ["diapers" in types for types in results.types[:4]] == [True, False, False, False]
    assert "vrandiplo" in caplog.text
    assert "vrandiplo" not in (folder / "model" / "new-types.json").read_text("utf-8")
    assert np.array_equal(results.scores[2:, -1], model.predict(TEXTS).scores[:, -1])


def test_an_everyday_word_in_every_example_is_no_cue(folder):
    examples = [f"Nou bezwen {thing}" for thing in ("rad", "soulye", "rad pwòp", "rad cho", "dra")]
    add_type(sfdetect.Project(folder), "clothing", examples)
    results = tagged(folder, ["Voye rad", "Nou bezwen manje"])
    assert ["clothing" in types for types in results.types] == [True, False]


def test_export_tags_alike_without_torch_and_holds_no_example(cli, with_money, model, tmp_path):
    cli("-C", with_money, "export", tmp_path)
    script = (
        "import json, sys, sfdetect\n"
        f"print(json.dumps([one.scores for one in sfdetect.load(sys.argv[1]).predict({TEXTS})]))\n"
        "assert 'torch' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path])
    assert json.loads(printed) == [one.scores for one in model.predict(TEXTS)]
    assert not any(b"zorblatin" in file.read_bytes().lower() for file in tmp_path.iterdir())

    next(tmp_path.glob("new-types-*")).write_bytes(b"cut")
    with pytest.raises(ModelError, match="damaged"):
        sfdetect.load(tmp_path)
    (tmp_path / "new-types.json").write_text('{"format": 2}')
    with pytest.raises(NewerModelError):
        sfdetect.load(tmp_path)


def test_review_score_and_report_know_the_type(cli, folder, tmp_path):
    sheet, reference, output = (tmp_path / name for name in ("s.csv", "r.csv", "p.jsonl"))
    cli("-C", folder, "review", "export", "-n", 300, "-o", sheet)
    assert "money" in " ".join(read_table(sheet).column("suggested"))

    reference.write_text("id,text,types\n1,Voye lajan,money\n2,Bonjou,\n")
    cli("-C", folder, "predict", reference, "-o", output, "--model", "cnn")
    scores = json.loads(cli("score", output, reference, "--json").stdout)
    assert scores["by_type"]["money"]["f1"] == 1
    cli("-C", folder, "report", output, "-o", tmp_path / "report.html")
    assert "Money" in (tmp_path / "report.html").read_text("utf-8")

    store = AnswerStore(sfdetect.Project(folder))
    store.record(("1", TEXTS[0]), suggested=["money"], correct=False)
    store.record(("2", TEXTS[1]), suggested=[], correct=False, types=["money"])
    denied, given = tagged(folder)[:2]
    assert "money" not in denied.types
    assert [(frame.type, frame.score) for frame in given.frames] == [("money", 1)]


def test_survives_retraining_and_learns_from_answers(cli, folder):
    store = AnswerStore(sfdetect.Project(folder))
    for text in ("Voye kwizgo", "Kote kwizgo a", "Pa gen kwizgo", "Ban m kwizgo"):
        store.record((text, text), suggested=[], correct=False, types=["money"])
    with (folder / "sfdetect.toml").open("a") as settings:
        settings.write("\n[default]\nepochs = 1\n")
    cli("-C", folder, "train", "--sources", "O,A")
    stored = (folder / "model" / "new-types.json").read_bytes()
    results = tagged(folder, ["Nou ta renmen kwizgo", *TEXTS[:2]])
    assert ["money" in types for types in results.types] == [True, True, False]
    assert (folder / "model" / "new-types.json").read_bytes() == stored


def test_an_edited_definition_takes_effect(folder):
    with (folder / "new-types.toml").open("a", encoding="utf-8") as file:
        file.write('\n[types.school]\nexamples = ["Lekòl la fèmen", "Our school is closed"]\n')
    assert "school" in tagged(folder, ["Ki lè lekòl ap louvri?"])[0].types


def test_list_and_remove(cli, demo, folder):
    listed = cli("-C", folder, "types", "list").stdout.splitlines()
    assert (len(listed), listed[-1].split()) == (12, ["money", "5", "examples", "cash", "aid"])
    assert "cannot be removed" in cli("-C", folder, "types", "remove", "water", fails=True).stderr
    cli("-C", folder, "types", "remove", "money")
    assert list(tagged(folder)) == list(tagged(demo))
    assert not list(folder.glob("model/new-types*"))
    assert "lajan" not in (folder / "new-types.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "examples", "message"),
    [
        ("baby food", MONEY, "cannot name a type"),
        ("../money", MONEY, "cannot name a type"),
        ("none", MONEY, "no type"),
        ("Water", MONEY, "already has the type water"),
        ("evacuation", MONEY, "already has the type evac"),
        ("money", MONEY, "--replace"),
        ("cash", [], "has 0"),
        ("cash", ["Voye lajan", "Voye  lajan"], "has 1"),
        ("cash", [f"Voye lajan {n}" for n in range(201)], "more than 200"),
        ("cash", ["Voye lajan", "lajan " * 400], "2,000 characters"),
    ],
)
def test_bad_input_changes_nothing(cli, with_money, tmp_path, name, examples, message):
    (file := tmp_path / "examples.txt").write_text("\n".join(examples), encoding="utf-8")
    before = (with_money / "new-types.toml").read_bytes()
    result = cli("-C", with_money, "types", "add", name, "--examples", file, fails=True)
    assert message in result.stderr
    assert (with_money / "new-types.toml").read_bytes() == before


def test_a_trigger_column_marks_words(tmp_path):
    (file := tmp_path / "examples.csv").write_text(
        "Text;Trigger\nVoye kòb la;KOB\nBonjou;\n", "utf-8"
    )
    assert read_examples(file) == ["Voye [kòb] la", "Bonjou"]
    file.write_text("text,trigger\nVoye lajan,rad\n")
    with pytest.raises(sfdetect.SfdetectError, match="lacks it"):
        read_examples(file)


@pytest.fixture(scope="module")
def bare_project(tmp_path_factory):
    (root := tmp_path_factory.mktemp("bare")).joinpath("sfdetect.toml").touch()
    return sfdetect.Project(root)


@given(st.text(), st.text())
def test_any_text_survives_the_definitions_file(bare_project, example, description):
    definition = checked_definition(["one", "two", example], description, "it")
    write_definition(bare_project, "any", definition)
    assert read_definitions(bare_project) == {"any": definition}
