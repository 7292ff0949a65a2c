"""Whole tables, and the corpora and references that are read from them."""

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfdetect.errors import InputError, OutputError
from sfdetect.formats.labelled import LabelledText, parse_types, read_labelled
from sfdetect.formats.references import read_reference
from sfdetect.formats.tables import read_table, write_table
from sfdetect.formats.writers import workbooks
from sfdetect.resources import corpus_files

pieces = st.sampled_from([*"a è'\"=+-@07,;|\r\nማ", "<r>", "</r>", "_x0041_"])
cells = st.lists(pieces, max_size=6).map("".join)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(cells, cells), max_size=6))
def test_what_is_written_reads_back(tmp_path, suffix, pairs):
    rows = [[f"0{number}", *pair] for number, pair in enumerate(pairs)]
    write_table(tmp_path / f"t{suffix}", ["id", "a", "b"], rows)
    table = read_table(tmp_path / f"t{suffix}")
    assert (table.header, table.rows) == (["id", "a", "b"], rows)


@pytest.mark.parametrize("text", ["dlo\tmanje", 'li di "dlo"\t\tsouple', "\tdlo"])
def test_a_tab_inside_a_quoted_cell_stays_there(tmp_path, text):
    rows = [["1", text, "water"], ["2", "Bonjou", ""]]
    write_table(tmp_path / "t.tsv", ["id", "text", "types"], rows)
    assert read_table(tmp_path / "t.tsv").rows == rows


def test_columns_lines_and_padding(saved):
    table = read_table(saved("t.csv", 'Title\n\n Message ID ,Types,\n1,"a\nb"\n\n2\n'), ["types"])
    assert table.rows == [["1", "a\nb"], ["2", ""]]
    assert table.lines == [4, 7]
    assert table.column("ref", "message_id") == ["1", "2"]
    assert not table.has("text")
    with pytest.raises(
        InputError, match='needs a column "text", but its columns are "Message ID", "Types"'
    ):
        table.column("text")


def test_the_sheet_with_the_expected_columns_is_read(workbook):
    path = workbook(Help=[["How to fill this in"]], Data=[[], [], ["id", "types"], [7, "water"]])
    table = read_table(path, ["id", "types"])
    assert (table.rows, table.lines) == ([["7", "water"]], [4])


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "EXCEL_ROWS", 3)
    write_table(tmp_path / "t.xlsx", ["n"], [[1], [2], [3]])
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx")]
    assert sheets == [[("n",), (1,), (2,)], [("n",), (3,)]]


def test_an_unknown_extension_writes_nothing(tmp_path):
    with pytest.raises(OutputError, match="xlsx"):
        write_table(tmp_path / "t.doc", ["a"], [])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "cell",
    ["water food", "Water, FOOD.", "ｗａｔｅｒ，food", " water;food;water ", "['water', 'food']"],
)
def test_types_in_any_spelling(cell):
    assert parse_types(cell) == ("water", "food")


def test_a_users_corpus(saved):
    table = 'Text;Labels;Urgent;Status\n"Dry; bad";Water;TRUE;open\nHi;None;-;shut\n;water;;\n'
    assert read_labelled(saved("e.csv", table)) == [
        LabelledText("1", "Dry; bad", ("water",), {"urgent": "yes"}),
        LabelledText("2", "Hi", ()),
    ]
    with pytest.raises(InputError, match='line 3 has "now" under status'):
        read_labelled(saved("e.csv", "text,types,status\na,med,past\nb,med,now\n"))


def test_the_built_in_corpus_keeps_its_quotation_marks():
    for file in corpus_files():
        lines = file.read_text(encoding="utf-8").rstrip("\n").split("\n")[1:]
        assert [row.text for row in read_labelled(file)] == [line.split("\t")[-1] for line in lines]


def test_a_reference_has_a_set_for_each_annotator(saved):
    table = "id,annotator,types\n007,a,water\n007,a,food\n007,b,\n7,a,none\n"
    assert read_reference(saved("r.csv", table)) == {
        "007": [{"water", "food"}, set()],
        "7": [set()],
    }
    assert read_reference(saved("r.csv", "ID;Types\n1;Med\n")) == {"1": [{"med"}]}
    with pytest.raises(InputError, match="line 2 has no id"):
        read_reference(saved("r.csv", "id,types\n,med\n"))


@pytest.mark.parametrize("year", ["2017", "2018"])
def test_lorelei_annotations(samples, year):
    (sets,) = read_reference(samples / "lorelei" / f"sf-{year}").values()
    assert sets == [{"water", "food", "shelter", "crimeviolence"}, {"water"}]


def test_an_annotated_document_without_frames_has_no_types(saved, tmp_path):
    saved("needs/A.needs.tab", "user_id\tdoc_id\tneed_type\n")
    assert read_reference(tmp_path) == {"A": [set()]}
