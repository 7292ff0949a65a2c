"""The slips of a person who runs the same commands every day."""

import shutil

import pytest

import sfdetect
from sfdetect.formats.tables import read_table, write_table


@pytest.fixture
def today(tmp_path):
    rows = [["07", "a", "01/02/2024", "Nou bezwen dlo jodi a"], ["08", "b", "", "Voye manje vit"]]
    write_table(tmp_path / "today.csv", ["id", "dosye", "date", "text"], rows)
    return tmp_path / "today.csv"


def kept(project):
    return [file.read_bytes() for file in sorted(project.glob("replaced/*"))]


def test_new_rows_survive_running_the_command_again(cli, demo_copy, today, tmp_path):
    output = tmp_path / "tagged.csv"
    command = ["predict", today, "--new", "--model", "cnn", "-o", output, "-C", demo_copy]
    cli(*command)
    first = output.read_bytes()
    assert "Nothing is new" in cli(*command).stderr
    cli(*command)
    assert kept(demo_copy) == [first] and not read_table(output).rows


def test_only_a_file_that_a_person_has_changed_is_copied(cli, demo_copy, today, tmp_path):
    output = tmp_path / "tagged.csv"
    command = ["-C", demo_copy, "predict", today, "--model", "cnn", "-o", output]
    cli(*command), cli(*command)
    assert kept(demo_copy) == []
    output.write_bytes(notes := output.read_bytes() + b"called back\n")
    assert "replaced" in cli(*command).stderr
    assert kept(demo_copy) == [notes]


def test_run_again_keeps_the_earlier_text_and_remembers_the_columns(cli, demo_copy, today):
    dictionary = demo_copy / "inputs" / "dictionary.tsv"
    options = ["--id-column", "dosye", "--day-first", "--dictionary", dictionary, "-o", demo_copy]
    cli("run", today, "--language", "ht", *options)
    assert sfdetect.Project(demo_copy).settings.texts == (today.as_posix(), "inputs/messages.csv")
    tomorrow = shutil.copy(today, today.with_stem("tomorrow"))
    first_row = cli("-C", demo_copy, "predict", tomorrow, "--model", "cnn").stdout.splitlines()[0]
    assert '"id":"a"' in first_row and "2024-02-01" in first_row


def test_report_leaves_none_of_the_projects_results_stale(cli, demo_copy):
    pages = [demo_copy / "report.html", demo_copy / "report-confidential.html"]
    before = [page.read_bytes() for page in pages]
    messages = read_table(demo_copy / "inputs" / "messages.csv")
    write_table(demo_copy / "inputs" / "messages.csv", messages.header, messages.rows[:5])
    cli("-C", demo_copy, "report")
    assert all(page.read_bytes() != old for page, old in zip(pages, before, strict=True))
    assert len(read_table(demo_copy / "predictions.xlsx").rows) == 5


def test_score_says_when_its_results_are_not_the_usual_ones(cli, demo_copy):
    cli("-C", demo_copy, "predict", "--model", "cnn", "--aggregate", "mean")
    said = cli("-C", demo_copy, "score").stderr
    assert "--model cnn --aggregate mean" in said and f"`sfdetect -C {demo_copy} predict`" in said


def test_an_exported_model_makes_a_report(cli, demo_copy, today, tmp_path):
    sfdetect.export(demo_copy, str(tmp_path / "model"))
    cli("-C", tmp_path / "model", "predict", today, "-o", tmp_path / "tagged.csv")
    cli("-C", tmp_path / "model", "report", tmp_path / "tagged.csv")
    assert "Water" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_slips_get_a_next_step(cli, demo_copy, monkeypatch):
    monkeypatch.chdir(demo_copy.parent)
    assert "`sfdetect -C project`" in cli("train", fails=True).stderr
    assert "Did you mean 'predict'?" in cli("predcit", fails=True).stderr
