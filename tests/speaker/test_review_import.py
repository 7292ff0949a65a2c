import json
from pathlib import Path

import pytest

from sfdetect.speaker.answers import AnswerStore

SAMPLES = Path(__file__).parents[1] / "samples"
SHEET = "id,text,suggested,correct,types\n"
WATER = "007,Nou pa gen dlo pou bwè depi twa jou.,water"


@pytest.fixture
def take(cli, project):
    def run(content, *options, name="sheet.csv", encoding="utf-8", fails=False):
        project.path(name).write_bytes(content.encode(encoding, "replace"))
        arguments = "-C", project.root, "review", "import", project.path(name), *options
        return cli(*arguments, fails=fails).output

    return run


def labels(project):
    return {one.message.id: one.labels for one in AnswerStore(project).verdicts().values()}


def present(project):
    return {id: set(filter(own.get, own)) for id, own in labels(project).items()}


@pytest.mark.parametrize("yes", ["yes", " YES ", "Y", "Yes.", "TRUE", "1", "Oui", "sí", "✔️", "እወ"])
def test_yes_as_people_type_it(project, take, yes):
    take(f"{SHEET}{WATER},{yes},\n")
    assert labels(project) == {"007": {"water": True, "food": False, "med": False}}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("No!,", {"water": False}),
        ("FAUX,-", {"water": False}),
        ("n,None", {"water": False, "food": False, "med": False}),
        ('no,"Medical help, and FOOD."', {"water": False, "food": True, "med": True}),
        (",food/water", {"water": True, "food": True, "med": False}),
        ("?,", None),
        (",", None),
    ],
)
def test_other_replies(project, take, reply, expected):
    take(f"{SHEET}{WATER},{reply}\n")
    assert labels(project).get("007") == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("008,,food,x,", 'line 3 has "x"'),
        ("008,,food,no,wter", 'line 3 has the type "wter"'),
        ("008,,food,yes,none", 'line 3 says yes to "food"'),
        ("99,,food,yes,", 'line 3: no message has the id "99"'),
        (",,food,yes,", "line 3 has no id and no text"),
        ("99,??? ????,food,yes,", "line 3 has lost its text"),
    ],
)
def test_a_bad_row_stops_the_whole_import(project, take, row, cause):
    assert cause in take(f"{SHEET}{WATER},yes,\n{row}\n", fails=True)
    assert not AnswerStore(project).path.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,suggested,types\n007,water,\n", 'column "correct"'),
        ("id,types\n007,\n008,\n", "nothing under types"),
        ("number,types\n007,water\n", 'column "id"'),
    ],
)
def test_a_sheet_without_its_columns_is_not_guessed_at(take, content, cause):
    assert cause in take(content, fails=True)


def test_importing_twice_changes_nothing(project, take):
    sheet = f"{SHEET}{WATER},yes,\n{WATER},no,food\n"
    assert "1 new" in take(sheet)
    before = AnswerStore(project).path.read_bytes()
    assert "0 new, 0 corrected, 1 already known" in take(sheet, name="copy.csv")
    assert AnswerStore(project).path.read_bytes() == before


def test_a_speaker_corrects_and_another_disagrees(project, take):
    take(f"{SHEET}{WATER},no,food\n")
    assert "--speaker" in take(f"{SHEET}{WATER},yes,\n")
    assert present(project) == {"007": {"water"}}
    take(f"{SHEET}{WATER},no,\n", "--speaker", "second")
    assert "water" not in labels(project)["007"]


def test_a_sheet_that_excel_saved_in_a_code_page_finds_its_messages(project, take):
    rows = "Review\n\nID;Text;Suggested;Correct;Types\n11;ማይ የብልናን ሓግዙና;water;yes;\n7;;;no;food\n"
    take(rows, encoding="cp1252")
    assert present(project) == {"011": {"water"}, "007": {"food"}}
    assert "ማይ የብልናን ሓግዙና" in AnswerStore(project).verdicts()


def test_a_labelled_table_of_ids(project, take):
    take("id,types,english\n008,water,x\n008,food,x\n009,,thanks\n", "--types", "water,food")
    assert labels(project) == {
        "008": {"water": True, "food": True},
        "009": {"water": False, "food": False},
    }


def test_a_text_outranks_an_id_that_another_export_gave_it(project, take):
    take("id,text,types\n007,Pitit mwen malad,med\n1,Nou pa gen ni dlo ni manje.,food\n")
    verdicts = AnswerStore(project).verdicts()
    assert {text: one.message.id for text, one in verdicts.items()} == {
        "Pitit mwen malad": "007",
        "Nou pa gen ni dlo ni manje.": "008",
    }


def test_a_label_studio_export(project, take):
    take((SAMPLES / "label-studio-export.json").read_text("utf-8"), name="export.json")
    assert present(project) == {"007": {"water"}, "008": {"food"}, "009": set()}
    assert "water" not in labels(project)["008"]


def test_label_studio_predictions_are_never_answers(project, take):
    tasks = (SAMPLES / "label-studio-import.json").read_text("utf-8")
    assert "no answers" in take(tasks, name="tasks.json")
    assert labels(project) == {}
    assert "task 1" in take('[{"data": {}, "annotations": [3]}]', name="a.json", fails=True)


def test_label_studios_short_export(project, take):
    rows = [
        {"id": 10, "message_id": "007", "annotator": 1, "types": "water"},
        {"id": 11, "message_id": "008", "annotator": 1, "types": {"choices": ["water", "food"]}},
        {"id": 12, "message_id": "009", "annotator": 1},
    ]
    take(json.dumps(rows), name="export.json")
    assert present(project) == {"007": {"water"}, "008": {"water", "food"}, "009": set()}
