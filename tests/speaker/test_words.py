import pytest
from openpyxl import load_workbook

from sfdetect.formats.tables import read_table, write_table
from sfdetect.model.storage import load_model
from sfdetect.pipeline.asking import choose_words
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary
from sfdetect.project.layout import MODEL, SPEAKER_WORDS
from sfdetect.project.speaker_words import WordVerdict
from sfdetect.speaker.words import forget_words, record_words
from sfdetect.text import words

SHEET = "task,english,target,suggested,correct,sense,example\n"


@pytest.fixture
def take(cli, project):
    def run(content, fails=False):
        project.path("in.csv").write_text(content, encoding="utf-8")
        return cli("-C", project.root, "keywords", "import", project.path("in.csv"), fails=fails)

    return run


def test_a_filled_sheet_adds_confirms_and_strikes(project, take):
    sheet = (
        f'{SHEET}translate,tent,"tant, prela",,,Shelter,a tent\ntranslate,flee,?,,,,\n'
        "give the English,hungry,grangou,,,,\ngive the English,,swaf,,,,\n"
        "yes or no?,,dlo,water,Wi,,\nyes or no?,house,kay,fire,no,,\nyes or no?,,manje,food,,,\n"
    )
    take(sheet)
    dictionary = load_dictionary(project)
    assert set(dictionary.confirmed) == {
        *[("tent", "tant"), ("tent", "prela"), ("hungry", "grangou")],
        *[("water", "dlo"), ("house", "kay")],
    }
    assert dictionary.to_english["kay"] == ["house"]
    before = project.path(SPEAKER_WORDS).read_bytes()
    assert "0 new, 0 corrected, 6 already known" in take(sheet).output
    assert project.path(SPEAKER_WORDS).read_bytes() == before


@pytest.mark.parametrize(
    "table",
    ["english,target\ntent,tant\n", "hat;English\ntant;tent\n", "english\that\ntent\ttant\n"],
)
def test_any_table_of_pairs(project, take, table):
    take(table)
    assert list(load_dictionary(project).confirmed) == [("tent", "tant")]


@pytest.mark.parametrize(
    "row", [",,dlo,water,perhaps,,", ",yes,dlo,water,,,", ",a,b,,,,,c,d", ",water,??,,,,"]
)
def test_a_bad_row_stops_the_whole_import(project, take, row):
    assert "line 3" in take(f"{SHEET}translate,tent,tant,,,,\n{row}\n", fails=True).output
    assert not project.path(SPEAKER_WORDS).exists()


def test_a_verdict_can_be_changed_and_undone(project):
    record_words(project, [WordVerdict("Water", "Dlo"), WordVerdict("tent", "=tant")])
    assert record_words(project, [WordVerdict("water", "dlo", False)]).corrected == 1
    assert "dlo" not in load_dictionary(project).to_english
    forget_words(project, [WordVerdict("water", "dlo", False)])
    assert load_dictionary(project).to_english["dlo"] == ["water"]
    assert list(load_dictionary(project).confirmed) == [("tent", "tant")]


def test_the_sheet_asks_what_is_lacking_and_the_model_learns_it(cli, demo_copy):
    project, path = Project(demo_copy), demo_copy / "words.xlsx"
    learned = "type\tkeyword\tenglish\nshelter\tlari\t\n"
    project.path("keywords").mkdir(exist_ok=True)
    project.path("keywords/bootstrapped.tsv").write_text(learned, encoding="utf-8")
    cli("-C", demo_copy, "keywords", "ask", "-n", 200, "-o", path)
    table, dictionary = read_table(path), load_dictionary(project)
    assert len(table.rows) == 200
    for task, english, target, guess, _, sense, example in table.rows:
        if task == "translate":
            assert english not in dictionary.to_target and sense and not target
        else:
            assert set(target.split()) <= set(words(example))
            senses = set(dictionary.to_english.get(target, ())) - {target}
            assert guess in senses or not senses or (guess, target) == ("shelter", "lari")
    checks = {(row[3], row[2]) for row in table.rows}
    assert {("water", "dlo"), ("shelter", "lari")} <= checks
    assert ("", "jakmel") not in checks
    assert {guess for guess, _ in checks}.isdisjoint(["not", "no", "nothing", "we", "the"])

    assert "give the English" in str(list(load_workbook(path)["Instructions"].values))

    first = table.rows[0]
    first[2] = "zorglub"
    next(row for row in table.rows if row[3] == "water")[4] = "yes"
    write_table(path, table.header, table.rows)
    assert (
        "Import it first" in cli("-C", demo_copy, "keywords", "ask", "-o", path, fails=True).output
    )
    cli("-C", demo_copy, "keywords", "import", path)
    asked = {(one.english, one.target) for one in choose_words(project, 200)}
    assert asked.isdisjoint([(first[1], ""), ("water", "dlo")])
    assert load_model(project.path(MODEL)).lexicon.glosses["zorglub"] == first[1]
