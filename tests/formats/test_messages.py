"""Tables and text files, as people save and type them."""

import csv
import io
import json
import pickle
import subprocess
import sys
from datetime import datetime

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from sfdetect.errors import InputError
from sfdetect.formats.messages import read_messages

ROWS = [("007", "Nou pa gen dlo pou bwè"), ("8", "manje, souple")]
CLEAN = 'id,text\n007,Nou pa gen dlo pou bwè\n8,"manje, souple"\n'
SEMICOLONS = "id;text\n007;Nou pa gen dlo pou bwè\n8;manje, souple\n"
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("id,text", " ID , Text "),
        f"Messages of 13 March\nExported:,2024-03-13\n\n{CLEAN}",
        f"Message,\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        'id, text\n007, Nou pa gen dlo pou bwè\n8, "manje, souple"',
        SEMICOLONS,
        f"sep=;\n{SEMICOLONS}",
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace(";", "|"),
        "".join(json.dumps({"id": id, "text": text}) + "\n\n" for id, text in ROWS),
        json.dumps([{"ID": id, "Message": text} for id, text in ROWS], indent=2),
        json.dumps({"count": 2, "results": [{"id": id, "text": text} for id, text in ROWS]}),
        json.dumps([{"id": id, "text": text} for id, text in ROWS], indent=2).replace("\n", "\r"),
    ],
    ids=range(20),
)
def test_other_ways_of_saving_give_the_same_messages(saved, read, content):
    assert read(saved("m.csv", content)) == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("beela’e", "cp1252"),
        ("нам нужна вода и еда", "cp1251"),
        ("نحتاج الى الماء والطعام", "cp1256"),
    ],
)
def test_excels_plain_csv(saved, read, text, encoding):
    assert read(saved("m.csv", f"id,text\n1,{text}\n", encoding)) == [("1", text)]


def test_a_first_accent_late_in_a_file(saved, read):
    assert read(saved("m.txt", ("dlo " * 500 + "\n") * 600 + "bwè"))[-1] == ("601", "bwè")


def test_words_for_missing_values_are_text(saved, read):
    path = saved("m.csv", "id,text\n1,NA\n2,null\n3,nan\n4,\n")
    assert [text for _, text in read(path)] == ["NA", "null", "nan", ""]


def test_ids_keep_every_character(saved, workbook, read):
    rows = [("007", "dlo"), ("7", "manje"), ("1e3", "tant"), ("1234567890123456789", "doktè")]
    assert read(saved("m.csv", as_csv([("id", "text"), *rows]))) == rows
    assert read(workbook(Data=[("id", "text"), *rows])) == rows
    assert read(saved("m.jsonl", '{"id": 123456789012345678901234, "text": NaN}')) == [
        ("123456789012345678901234", "")
    ]


def test_a_line_break_stays_inside_its_message(saved, read):
    path = saved("m.csv", 'id,text\n1,"Nou bezwen\ndlo"\n2,manje\u2028souple\n3,Bonjou\n')
    assert [text for _, text in read(path)] == ["Nou bezwen\ndlo", "manje\u2028souple", "Bonjou"]
    assert read(saved("m.txt", "a\u2028b\n\nc, d\n")) == [("1", "a\u2028b"), ("2", "c, d")]


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_stray_quotation_mark_swallows_no_rows(saved, read, delimiter):
    rows = [("1", '"Nou bezwen dlo'), ("2", "manje"), ("3", '"Kay kraze" li di'), ("4", 'tiyo 2"')]
    table = "".join(delimiter.join(row) + "\n" for row in [("id", "text"), *rows])
    assert read(saved("m.csv", table)) == rows


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,text\n1,dlo\n2,manje, souple\n", "line 3 has 3 cells"),
        ('id,text\n1,dlo\n2,"Nou bezwen\nmanje', "line 3 opens a quotation mark"),
        ('"id,text"\n"1,dlo"\n', "each whole row in one cell"),
        ("<html><table></table></html>", "not a table"),
        ('{"text": "dlo"}\n{"text": \n', "line 2 is not valid JSON"),
        (
            "a,b\nNou bezwen dlo pou bwè,Nou pa gen manje menm\n",
            '"a", "b". Name one with --text-column',
        ),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(saved, read, table, cause):
    with pytest.raises(InputError, match=cause):
        read(saved("m.csv", table))


def test_the_text_column_is_found_by_its_sentences(saved, read):
    table = "Non,kalite,Sa ki pase\nJan Pyè Egzanp,text,Nou pa gen dlo pou bwè depi twa jou\n"
    assert read(saved("m.csv", table)) == [("1", "Nou pa gen dlo pou bwè depi twa jou")]


@pytest.mark.parametrize(
    "table",
    [
        "1,Nou bezwen dlo\n2,Nou bezwen manje\n",
        "Nou bezwen dlo\nNou bezwen manje\n",
        "Jan,Nou bezwen dlo\nMari,Nou bezwen manje\n",
        "Nou bezwen dlo;Jakmèl;sms\nNou bezwen manje;Okay;sms\n",
        "+509 5550,Nou bezwen dlo\n555-01-02,Nou bezwen manje\n",
        "Name,What do you need most?\nJan,Nou bezwen dlo\nMari,Nou bezwen manje\n",
        "Tel,Ki sa ou bezwen?\n5550,Nou bezwen dlo\n5551,Nou bezwen manje\n",
        "Moun,Bezwen\nJan,Nou bezwen dlo\nMari,Nou bezwen manje\n",
        "March\n\ntext\nNou bezwen dlo\nNou bezwen manje\n",
        "text\nNou bezwen dlo\nNou bezwen manje\n",
    ],
)
def test_a_header_is_told_from_a_first_message(saved, read, table):
    assert [text for _, text in read(saved("m.csv", table))] == [
        "Nou bezwen dlo",
        "Nou bezwen manje",
    ]


def test_a_lone_column_may_hold_commas(saved, read):
    assert read(saved("m.csv", "text\ndlo, manje\ntant, dra\n")) == [
        ("1", "dlo, manje"),
        ("2", "tant, dra"),
    ]


def test_named_columns(saved, read):
    path = saved("m.csv", "ref,text,Kreyòl\na,water,dlo\n")
    assert read(path, text_column="kreyòl", id_column="REF") == [("a", "dlo")]
    assert read(path, text_column="Mesaj", strict=False) == [("1", "water")]
    for option in ("text_column", "id_column"):
        with pytest.raises(InputError, match=r'no column "Mesaj"\. Its columns are "ref", "text"'):
            read(path, **{option: "Mesaj"})


def test_a_missing_id_depends_on_the_text_and_not_the_row(saved, read):
    today, tomorrow = (
        read(saved("a.csv", "id,text\n,dlo\n")),
        read(saved("b.csv", "id,text\n,manje\n,dlo\n")),
    )
    assert today[0] == tomorrow[1]
    assert today[0][0] != tomorrow[0][0]


def test_a_workbook_with_a_cover_a_title_and_two_sheets(workbook):
    path = workbook(
        Notes=[["Read this before you change anything."]],
        One=[
            [],
            [None, "March"],
            [None, "id", "text", "date"],
            [None, 7, "=1+1", datetime(2024, 3, 13, 9)],
        ],
        Two=[["id", "text"], [8, 12.0]],
    )
    messages = read_messages(path)
    assert [(b.ids, b.texts, b.dates) for b in messages] == [
        (["7"], ["=1+1"], ["2024-03-13T09:00:00"]),
        (["8"], ["12"], [None]),
    ]
    assert messages.skipped == {"row of a sheet without messages": 1, "row above the header": 1}


def test_a_workbook_without_a_header(workbook, read):
    path = workbook(Data=[["Jan", "Nou pa gen dlo"], ["Mari", "Nou bezwen manje ak tant souple"]])
    assert read(path) == [("1", "Nou pa gen dlo"), ("2", "Nou bezwen manje ak tant souple")]


@pytest.mark.parametrize("name", ["messages.xls", "messages.ods"])
def test_old_excel_and_opendocument_workbooks(samples, name):
    messages = read_messages(samples / name)
    (batch,) = messages
    assert batch.ids == ["007", "8", "9"]
    assert batch.texts == ["Nou pa gen dlo pou bwè", "ማይ የለን።\nመግቢ የለን።", "=pa gen  manje"]
    assert batch.dates == ["2024-03-13T09:01:00", "2024-03-14", None]
    assert messages.skipped == {"row of a sheet without messages": 1, "row above the header": 1}


def test_parquet(tmp_path, read):
    parquet.write_table(pa.table({"id": [7, 8], "text": ["dlo", None]}), tmp_path / "m.parquet")
    assert read(tmp_path / "m.parquet") == [("7", "dlo"), ("8", "")]


def test_parquet_times_in_nanoseconds(tmp_path):
    times = pa.array([1_710_320_400_000_000_001], pa.timestamp("ns"))
    parquet.write_table(pa.table({"date": times, "text": ["dlo"]}), tmp_path / "m.parquet")
    assert [batch.dates for batch in read_messages(tmp_path / "m.parquet")] == [
        ["2024-03-13T09:00:00"]
    ]


def test_half_an_emoji_does_not_stop_the_file(saved, read):
    assert read(saved("m.jsonl", '{"text": "dlo \\ud83d"}')) == [("1", "dlo \ufffd")]


def test_a_folder_is_its_files_joined_into_batches(saved, tmp_path):
    for name in ("b/2.txt", "a.txt", ".hidden.txt", "~$open.xlsx", "photo.jpg"):
        saved(name, "dlo\nmanje\n")
    messages = read_messages(tmp_path, batch_size=4)
    assert [batch.ids for batch in messages] == [["a.txt:1", "a.txt:2", "b/2.txt:1", "b/2.txt:2"]]
    assert messages.skipped == {"file in another format": 1}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN, ROWS),
        ('{"id": "a", "text": "dlo"}\n', [("a", "dlo")]),
        ("dlo, manje\nmessage\n", [("1", "dlo, manje"), ("2", "message")]),
        ('"Nou bezwen dlo"\n[ijans] vini', [("1", '"Nou bezwen dlo"'), ("2", "[ijans] vini")]),
        ("Nimewo\tKontni\n5\tNou bezwen dlo\n", [("1", "Nou bezwen dlo")]),
        ("", []),
    ],
)
def test_standard_input(monkeypatch, read, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert read("-") == expected


def test_batches_can_be_selected_from_and_sent_to_another_process(saved):
    path = saved(
        "m.csv", "id,date,text\n" + "".join(f"{n},2024-03-0{n},dlo\n" for n in range(1, 6))
    )
    batches = list(read_messages(path, batch_size=3))
    assert list(map(len, batches)) == [3, 2]
    chosen = pickle.loads(pickle.dumps(batches[0])).select([2, 0])
    assert (chosen.ids, chosen.dates) == (["3", "1"], ["2024-03-03", "2024-03-01"])


cells = st.text(st.sampled_from('ab è"ማ,;|\t\r\n\u2028'), max_size=12)


@reusing_files
@given(
    st.lists(cells, max_size=8),
    st.sampled_from(",;"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_well_formed_table_reads_back(saved, read, texts, delimiter, quoting):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    table = as_csv([("id", "text"), *rows], delimiter=delimiter, quoting=quoting)
    assert read(saved("m.csv", table)) == rows


@settings(reusing_files, max_examples=25)
@given(st.binary(max_size=40) | cells.map(str.encode), st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(samples, saved, noise, data):
    for sample in sorted([*samples.glob("*.*"), *samples.glob("lorelei/ltf/*")]):
        content = sample.read_bytes()
        cut = data.draw(st.integers(0, len(content)))
        path = saved(sample.name, content[:cut] + noise + content[cut + len(noise) :])
        try:
            batches = list(read_messages(path))
        except InputError as error:
            assert sample.name in str(error)
        else:
            assert all(len(batch.ids) == len(batch.texts) == len(batch.dates) for batch in batches)


@pytest.mark.parametrize("tail", ["", 'x\n\ny,"stray\nz,dlo'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_large_file_reads_as_a_small_one_would(saved, read, tail, encoding):
    rows = [(f"{n:07}", f'bwè "{n}",\r\n' + "dlo " * (n % 150)) for n in range(16_000)]
    path = saved("m.csv", "Tit è\n" + as_csv([("id", "text"), *rows]) + tail, encoding)
    assert read(path) == rows + ([("x", ""), ("y", '"stray'), ("z", "dlo")] if tail else [])


def test_an_error_late_in_a_large_file_names_its_line(saved, read):
    path = saved("m.csv", "id,text\n" + f'1,"a\n{"dlo " * 100}"\n' * 12_000 + "2,dlo,manje\n")
    with pytest.raises(InputError, match="line 24002 has 3 cells"):
        read(path)


def test_a_small_csv_file_loads_no_heavy_library(saved):
    code = (
        "import sys; from sfdetect.formats import messages, outputs;"
        "list(messages.read_messages(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, saved("m.csv", CLEAN)], text=True)
    assert {"pandas", "pyarrow", "python_calamine", "xlsxwriter", "iso639"}.isdisjoint(
        loaded.split()
    )
