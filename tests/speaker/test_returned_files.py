from concurrent.futures import ThreadPoolExecutor

import pytest
from openpyxl import load_workbook

from sfdetect.project.speaker_words import WordVerdict, read_words
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.guide import TITLE
from sfdetect.speaker.selection import Question
from sfdetect.speaker.sheets import write_review_sheet
from sfdetect.speaker.word_choice import _foreign_words, _place_names
from sfdetect.speaker.word_sheets import write_word_sheet
from sfdetect.speaker.words import WordQuestion, record_words

REVIEW = "id,text,suggested,correct,types\n"
WORDS = "task,english,target,suggested,correct,sense,example\n"
MESSAGE = "Nou pa gen ni dlo ni manje."


@pytest.fixture
def take(cli, project):
    def run(job, content, *options, fails=False):
        project.path("in.csv").write_text(content, encoding="utf-8")
        arguments = "-C", project.root, job, "import", project.path("in.csv"), *options
        return cli(*arguments, fails=fails).output

    return run


def present(project):
    verdicts = AnswerStore(project).verdicts().values()
    return {one.message.id: set(filter(one.labels.get, one.labels)) for one in verdicts}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{REVIEW}1,Ban m dlo,water,yes,\n", "This is a review sheet; use `sfdetect"),
        ("text,types\nBan m dlo,water\n", "table of messages"),
        ("id,text,english\n1,Ban m dlo,give me water\n", "table of messages"),
        ("id,types\nsms-a,water\n", "table of messages"),
        (f"english,hat\nno water or food,{MESSAGE}\n", "holds messages"),
        ("english,hat\ncall,rele 509 3712 4455\n", "holds messages"),
        ("english,hat\nhelp,Jan ak Mari bloke anba kay la depi twa jou\n", "holds messages"),
        (f"{WORDS}translate,food,{MESSAGE},,,,\n", "line 2 has"),
        (f"{TITLE}\nwater: dlo\nfood: manje\n", "only the instructions"),
    ],
)
def test_messages_never_become_words(project, take, content, cause):
    assert cause in take("keywords", content, fails=True)
    assert not read_words(project)


def test_a_list_keeps_its_phrases_and_loses_a_stray_message(project, take):
    rows = [f"{n},no clean water,pa gen dlo pwop {chr(97 + n)},phrase,x" for n in range(12)]
    rows.append(f"12,food,{MESSAGE},phrase,x")
    output = take("keywords", "\n".join(["id,english,hat,type,sentence", *rows]))
    assert "look like messages: 1" in output
    assert len(read_words(project)) == 12


def test_a_word_sheet_is_not_a_review(take):
    output = take("review", f"{WORDS}yes or no?,,dlo,water,yes,,\n", fails=True)
    assert "This is a word sheet" in output and "keywords import`" in output


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_predictions_are_not_answers(cli, demo_copy, suffix):
    messages, output = demo_copy / "new.csv", demo_copy / f"out.{suffix}"
    messages.write_text("text\nNou bezwen dlo\nMesi anpil\n", encoding="utf-8")
    cli("-C", demo_copy, "predict", messages, "-o", output)
    refusal = cli("-C", demo_copy, "review", "import", output, fails=True).output
    assert "If a person has corrected it" in refusal
    cli("-C", demo_copy, "keywords", "import", output, fails=True)


def test_a_teams_own_priority_is_no_prediction(project, take):
    take("review", "id,types,priority\n007,water,0.4446\n", fails=True)
    take("review", "id,types,priority\n007,water,high\n008,food,1\n")
    assert present(project) == {"007": {"water"}, "008": {"food"}}


def test_undoing_a_review_restores_what_it_replaced(project, take):
    take("review", "id,types\n007,water\n")
    wrong = "id,types\n007,med\n008,med\n"
    take("review", wrong)
    assert "removed: 0" in take("review", wrong, "--undo", "--speaker", "other")
    assert "removed: 2" in take("review", wrong, "--undo")
    assert "removed: 0" in take("review", wrong, "--undo")
    assert present(project) == {"007": {"water"}}
    assert "1 new, 1 corrected" in take("review", wrong)


def test_undoing_words_spares_later_verdicts_and_removes_stored_messages(project, take):
    wrong = f"english,hat\ntent,tant\nfire,kay\nfood,{MESSAGE}\n"
    struck = WordVerdict("fire", "kay", False)
    record_words(project, [WordVerdict("tent", "tant"), WordVerdict("food", MESSAGE), struck])
    assert "removed: 2" in take("keywords", wrong, "--undo")
    assert read_words(project) == [struck]


@pytest.mark.parametrize(
    ("job", "header", "row"),
    [("review", REVIEW, "007,,water,x,\n"), ("keywords", WORDS, ",,dlo,water,x,,\n")],
)
def test_up_to_ten_bad_rows_are_named(take, job, header, row):
    assert take(job, header + row * 3, fails=True).count('has "x"') == 3
    output = take(job, header + row * 30, fails=True)
    assert output.count('has "x"') == 10 and "More than 10 rows" in output


def test_faults_of_different_kinds_are_named_together(take):
    output = take("review", f"{REVIEW}99,,food,yes,\n007,,food,no,watr\n", fails=True)
    assert 'the id "99"' in output and 'Did you mean "water"?' in output


@pytest.mark.parametrize("job", ["review", "keywords"])
def test_a_workbook_guides_its_speaker(cli, project, job):
    path = project.path("sheet.xlsx")
    if job == "review":
        write_review_sheet(project, path, [Question("008", MESSAGE, ("food",), False)])
    else:
        write_word_sheet(project, path, [WordQuestion("check", "food", "manje", "Food", MESSAGE)])
    book = load_workbook(path)
    sheet, instructions = book.worksheets
    (dropdown,) = sheet.data_validations.dataValidation
    assert dropdown.formula1 == '"yes,no"' and not dropdown.showErrorMessage
    text = next(cell for cell in sheet[2] if cell.value == MESSAGE)
    assert text.alignment.wrap_text and sheet.column_dimensions[text.column_letter].width >= 60
    printed = cli("-C", project.root, "review", "guide").output
    assert "Lack of safe drinking water" in str(list(instructions.values))
    assert all(line in printed for (line,) in instructions.values if line)
    sheet[str(dropdown.sqref)] = "yes"
    book.active = 1
    book.save(path)
    assert "1 new" in cli("-C", project.root, job, "import", path).output


def test_dont_know_is_no_translation(project, take):
    with project.path("dictionary.tsv").open("a", encoding="utf-8") as dictionary:
        dictionary.write("know\tkonnen\n")
    rows = [f"translate,{word},Pa konnen,,,," for word in ("levee", "triage")]
    rows += [f"give the English,pa konnen,{word},,,," for word in ("ank", "kil")]
    rows += [f"translate,{word},kraze,,,," for word in ("broken", "ruined", "collapsed")]
    assert 'Left out "pa konnen"' in take("keywords", WORDS + "\n".join(rows))
    assert [one.target for one in read_words(project)] == ["kraze"] * 3


def test_places_and_words_of_another_language_are_not_worth_asking(project):
    project.path("places.tsv").write_text(
        "kind\ttext\tid\tname\tlatitude\tlongitude\tpopulation\nname\tDelmas\ncommon\tKafou\n",
        encoding="utf-8",
    )
    assert _place_names(project) & {"haiti", "delmas", "kafou"} == {"haiti", "delmas"}
    texts = ["nou bezwen tant", "nou bezwen dlo", "nou bezwen sekou", "que faire"]
    assert _foreign_words(texts, {"nou", "bezwen", "dlo"}) == {"que", "faire"}


def test_word_answers_do_not_wait_for_training(project):
    with ThreadPoolExecutor() as pool, project.locked():
        saving = pool.submit(record_words, project, [WordVerdict("tent", "tant")])
        assert saving.result(timeout=20).new == 1
