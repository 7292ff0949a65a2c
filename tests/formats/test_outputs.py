"""Writing predictions, and reading them back."""

import csv
import json
from dataclasses import asdict, replace
from datetime import datetime

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from sfdetect.errors import InputError, OutputError
from sfdetect.formats.messages import MessageBatch, read_messages
from sfdetect.formats.outputs import json_rows, open_output
from sfdetect.formats.outputs.score_text import spell_rows
from sfdetect.formats.results import Result, read_results
from sfdetect.records import Evidence, Frame, Place, Predictions, rounded

KEYWORDS = {"water": "dlo", "food": "manje", "crimeviolence": "tire"}
TYPES = tuple(KEYWORDS)
RAVINE = Place("HT01", "Ti Ravin", 0, 0, "", 18.5, -72.25)
FIELDS = {
    "water": ("current", True, "unknown", RAVINE),
    "food": (),
    "crimeviolence": ("past", False),
}
ROW_FORMATS = [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"]
FORMULAS = ["=1+1", "=== pa gen dlo ===", "+12025550150 bezwen manje", "-dlo", "@Wilner vini"]
MESSAGES = 'id,date,text\n007,2024-03-13,"dlo, ""manje""\nak tire"\n7,,=dlo\n1e3,,\n'


def explain(predictions):
    def frame(type, text):
        start, word = text.find(KEYWORDS[type]), KEYWORDS[type]
        return Frame(type, 0.9, (Evidence(start, start + len(word), word, type),), *FIELDS[type])

    rows = zip(predictions.texts, predictions.types, strict=True)
    return [tuple(frame(type, text) for type in types) for text, types in rows]


def predict(texts, explain=explain):
    chosen = np.array(
        [[word in text for word in KEYWORDS.values()] for text in texts], bool
    ).reshape(-1, 3)
    scores = np.where(chosen, 0.9, 0.01234).astype(np.float32)
    unread = np.array([not text for text in texts], bool)
    return Predictions(
        texts, TYPES, scores, chosen, scores.max(axis=1), unread, chosen[:, 1], explain
    )


@pytest.fixture
def tag(tmp_path):
    def run(source, name, compact=False):
        with open_output(tmp_path / name, TYPES, compact=compact) as output:
            for batch in read_messages(source, batch_size=2):
                output.write(batch, predict(batch.texts, None if compact else explain))
        return tmp_path / name

    return run


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", ROW_FORMATS)
def test_every_format_reads_back_the_same(saved, tag, suffix):
    source = saved("m.csv", MESSAGES)
    (batch,) = read_messages(source)
    expected = [
        Result(id, p.text, p.types, p.scores, p.priority, p.unread, p.frames, p.answered, date)
        for id, p, date in zip(batch.ids, predict(batch.texts), batch.dates, strict=True)
    ]
    assert list(read_results(tag(source, f"full{suffix}"))) == expected
    compact = [Result(result.id, types=result.types) for result in expected]
    assert list(read_results(tag(source, f"compact{suffix}", compact=True))) == compact


@given(st.lists(st.text() | st.sampled_from(["dlo manje", "tire"]), max_size=5))
def test_json_rows_are_the_predictions(texts):
    predictions = predict(texts)
    expected = [json.loads(json.dumps({"id": p.text, **asdict(p)})) for p in predictions]
    for row in expected:
        if not row["answered"]:
            del row["answered"]
    assert json_rows(texts, predictions) == expected


@pytest.mark.parametrize(("rows", "scale"), [(3, 1), (5000, 1), (5000, -30)])
def test_scores_are_spelled_as_they_are_rounded(rows, scale):
    scores = np.random.default_rng(0).random((rows, 3), dtype=np.float32) * scale
    lines = spell_rows(scores, [b"[", b",", b","]).splitlines()
    assert [json.loads(line + b"]") for line in lines] == rounded(scores)


def test_standard_output(capsysbinary):
    with open_output(None, TYPES, compact=True) as output:
        output.write(MessageBatch(["è"], ["dlo"]), predict(["dlo"]))
    assert capsysbinary.readouterr().out == '{"id":"è","types":["water"]}\n'.encode()


def test_no_message_becomes_a_formula(saved, tag):
    source = saved(
        "m.csv",
        "id,text,lon\n" + "".join(f"{n},{text},-72.29\n" for n, text in enumerate(FORMULAS)),
    )
    rows = csv_rows(tag(source, "o.csv"))[1:]
    assert [row[1:3] for row in rows] == [[f"'{text}", "-72.29"] for text in FORMULAS]
    cells = openpyxl.load_workbook(tag(source, "o.xlsx")).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]
    assert [result.text for result in read_results(tag(source, "o.jsonl"))] == FORMULAS


def test_the_users_columns_come_back(samples, tag):
    original, written = (
        csv_rows(samples / "ushahidi.csv"),
        csv_rows(tag(samples / "ushahidi.csv", "o.csv")),
    )
    width = len(original[0])
    assert [row[:width] for row in written] == [original[0], *original[2:]]
    assert written[0][width : width + 3] == ["id", "text", "types"]


def test_a_column_with_one_of_our_names_is_kept_under_another(saved, tag):
    path = tag(saved("m.csv", "ID,text,types,types_input,score_x\n1,dlo,old,older,5\n"), "o.csv")
    header, row = csv_rows(path)
    assert list(zip(header, row, strict=True))[2:6] == [
        ("types_input_input", "old"),
        ("types_input", "older"),
        ("score_x", "5"),
        ("types", "water"),
    ]
    (result,) = read_results(path)
    assert (result.id, result.types, tuple(result.scores)) == ("1", ("water",), TYPES)


@pytest.mark.parametrize("suffix", ROW_FORMATS)
def test_sheets_with_different_columns_share_one_table(samples, tag, read, suffix):
    results = read_results(tag(samples / "kobo.xlsx", f"o{suffix}"))
    assert [(result.id, result.text) for result in results] == read(samples / "kobo.xlsx")


def test_hxl_tags_are_kept_and_added(samples, tag):
    path = tag(samples / "hxl.csv", "o.csv")
    tags = dict(zip(*csv_rows(path)[:2], strict=True))
    assert (tags["Dat"], tags["Nòt"], tags["score_food"]) == (
        "#date +reported",
        "",
        "#meta+score_food",
    )
    assert [(result.id, result.date) for result in read_results(path)][2] == ("003", "2024-03-14")


def test_a_workbook_keeps_kinds_and_is_ready_to_filter(workbook, tag):
    row = ("007", "dlo", 3, datetime(2024, 3, 13, 9, 30), True)
    sheet = openpyxl.load_workbook(
        tag(workbook(Data=[("id", "text", "n", "at", "ok"), row]), "o.xlsx")
    ).active
    assert list(sheet.values)[1][:6] == (*row, "water")
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)


def test_parquet_keeps_kinds(tmp_path, tag):
    table = pa.table(
        {
            "id": pa.array([7, 8, 9], pa.int16()),
            "text": ["dlo", None, ""],
            "tags": [["a"], None, []],
        }
    )
    parquet.write_table(table, tmp_path / "m.parquet")
    written = parquet.read_table(tag(tmp_path / "m.parquet", "o.parquet"))
    assert written.select(table.column_names).equals(table)
    assert written["latitude"].to_pylist() == [18.5, None, None]


def test_lorehlt_frames_take_the_documented_defaults(samples, tag):
    water, food, crime = json.loads(tag(samples / "lorelei" / "ltf", "o.json").read_bytes())
    examples = json.loads((samples / "lorelei" / "output-2019.json").read_bytes())
    assert water == examples[0] | {"Place_KB_ID": "HT01", "Confidence": 0.9}
    assert food == examples[1] | {"Place_KB_ID": "", "Confidence": 0.9}
    assert crime == examples[2] | {
        "Place_KB_ID": "",
        "Confidence": 0.9,
        "Status": "not_current",
        "Urgent": False,
    }


def test_geojson_has_a_feature_for_each_frame_and_no_text(saved, tag):
    content = tag(saved("m.csv", MESSAGES), "o.geojson").read_text(encoding="utf-8")
    point = {"type": "Point", "coordinates": [-72.25, 18.5]}
    assert [feature["geometry"] for feature in json.loads(content)["features"]] == [
        point,
        None,
        None,
        point,
    ]
    assert "dlo" not in content


def test_counts_by_place_and_type(saved, tag):
    _, tags, *rows = csv_rows(tag(saved("m.csv", MESSAGES), "o.hxl.csv"))
    assert tags[0] == "#loc+name"
    assert rows == [
        ["Ti Ravin", "HT01", "18.5", "-72.25", "water", "2", "2"],
        ["", "", "", "", "food", "1", "0"],
        ["", "", "", "", "crimeviolence", "1", "0"],
    ]


def test_no_rows_still_give_valid_files(saved, tag):
    source = saved("m.csv", "id,text\n")
    for suffix in ROW_FORMATS:
        assert list(read_results(tag(source, f"o{suffix}"))) == []
    assert json.loads(tag(source, "o.json").read_bytes()) == []
    assert json.loads(tag(source, "o.geojson").read_bytes())["features"] == []
    assert len(csv_rows(tag(source, "o.hxl.csv"))) == 2


@pytest.mark.parametrize("suffix", [*ROW_FORMATS, ".json", ".hxl.csv"])
def test_a_failure_leaves_the_earlier_output(saved, tmp_path, suffix):
    path = saved(f"o{suffix}", "earlier")
    with pytest.raises(KeyboardInterrupt), open_output(path, TYPES) as output:
        output.write(MessageBatch(["1"], ["dlo"]), predict(["dlo"]))
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(("name", "compact"), [("o.docx", False), ("o.geojson", True)])
def test_an_impossible_output_is_refused_on_opening(tmp_path, name, compact):
    with pytest.raises(OutputError, match=r"\.jsonl"):
        open_output(tmp_path / name, TYPES, compact=compact).__enter__()


def test_results_after_a_french_excel_saved_them(saved):
    path = saved(
        "o.csv", "id;score_water;types;priority;unread\r\n1;97%;Water;0,9;VRAI\r\n ;;;;\r\n"
    )
    expected = Result("1", types=("water",), priority=0.9, unread=True)
    assert list(read_results(path)) == [replace(expected, scores={"water": 0.97})]


@pytest.mark.parametrize("name", ["hxl.csv", "lorelei/output-2019.json"])
def test_another_kind_of_file_is_no_result(samples, name):
    with pytest.raises(InputError, match="sfdetect predict"):
        list(read_results(samples / name))
