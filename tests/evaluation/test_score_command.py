import json

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"id": "007", "types": ["water", "evac"]}, {"id": "7", "types": []}]
    contents = {
        "tagged.jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "reference.csv": "id,types\n007,water\n7,food\n",
        "short.csv": "id,types\n007,water\n",
        "twice.csv": "id,types\n007,water\n7,\n7,food\n",
    }
    for name, text in contents.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_json_has_the_three_averages_and_the_paired_test(cli):
    options = ["--types", "water,food", "--against", "reference.csv", "--json"]
    scores = json.loads(cli("score", "tagged.jsonl", "reference.csv", *options).stdout)
    for average in ("occurrence_weighted", "micro", "macro"):
        assert scores[average]["recall"] == 0.5
    assert scores["against"]["micro"]["difference"] == pytest.approx(-1 / 3)


def test_the_table_is_signed_and_warns_of_types_that_the_reference_lacks(cli):
    result = cli("score", "tagged.jsonl", "reference.csv", "--against", "reference.csv")
    lines = [line.split() for line in result.stdout.splitlines()]
    assert lines[2][:4] == ["micro", "50.0", "50.0", "50.0"]
    assert lines[-1][0].startswith("documents:2|annotators:1|")
    assert "never has evac" in result.stderr


def test_the_figure_is_drawn(cli, tmp_path):
    cli("score", "tagged.jsonl", "reference.csv", "--figure", "pairs.svg")
    assert "water" in (tmp_path / "pairs.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("short.csv reference.csv", "1 only in the reference"),
        ("tagged.jsonl short.csv", "1 only in tagged.jsonl"),
        ("tagged.jsonl reference.csv --against short.csv", "ids do not match"),
        ("twice.csv reference.csv", "'7' twice"),
        ("tagged.jsonl reference.csv --figure pairs.txt", ".png"),
        ("", "not a project"),
    ],
)
def test_errors_name_their_cause(cli, arguments, cause):
    assert cause in cli("score", *arguments.split(), fails=True).stderr


def test_one_file_is_scored_against_the_projects_reference(cli, tmp_path):
    (tmp_path / "sfdetect.toml").write_text('reference = "reference.csv"', encoding="utf-8")
    assert json.loads(cli("score", "tagged.jsonl", "--json").stdout)["micro"]["f1"] == 0.5
