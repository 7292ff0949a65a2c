"""Input past a limit is refused with the limit, in little memory."""

import subprocess
import sys
import tracemalloc
import zipfile

import pytest

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.dictionaries import read_dictionary

LTF = (
    '<LCTL_TEXT><DOC id="a"><SEG start_char="{}">'
    "<ORIGINAL_TEXT>{}</ORIGINAL_TEXT></SEG></DOC></LCTL_TEXT>"
)
ENTITIES = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "dlo"><!ENTITY b "&a;&a;&a;">]>'
CASES = {
    "long.csv": (lambda: "id,text\n1," + "a" * 1_000_001, "line 2 .* 1,000,000 characters"),
    "line.txt": (lambda: "a" * 17_000_000, "16,000,000 characters"),
    "wide.csv": (lambda: "text" + ",a" * 20_000 + "\ndlo\n", "16,384 columns"),
    "keys.jsonl": (
        lambda: "{" + ",".join(f'"{n}":1' for n in range(20_000)) + "}",
        "16,384 columns",
    ),
    "deep.jsonl": (lambda: '{"text":"a","b":' + "[" * 64 + "]" * 64 + "}", "64 levels"),
    "deeper.json": (lambda: "[" * 200_000, "64 levels"),
    "deep.ltf.xml": (lambda: "<LCTL_TEXT>" + "<a>" * 200_000, "64 levels"),
    "far.ltf.xml": (lambda: LTF.format(10**11, "dlo"), "1,000,000 characters"),
    "entity.ltf.xml": (lambda: ENTITIES + LTF.format(0, "&b;"), "entities"),
    "picture.csv": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(200), "neither text nor a workbook"),
    "late.csv": (lambda: b"text\n" + (b"dlo " * 500 + b"\n") * 600 + b"bw\xe8\n", "CSV UTF-8"),
}


@pytest.mark.parametrize("name", CASES)
def test_refused(saved, read, name):
    content, cause = CASES[name]
    path = saved(name, content())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read(path)
        assert tracemalloc.get_traced_memory()[1] < 150_000_000
    finally:
        tracemalloc.stop()


def test_input_at_the_limits_is_read(saved, read):
    assert len(read(saved("m.csv", "id,text\n1," + "a" * 1_000_000))[0][1]) == 1_000_000
    assert read(saved("m.jsonl", '{"text":"a","b":' + "[" * 63 + "]" * 63 + "}")) == [("1", "a")]


def test_a_zip_is_refused_by_its_unpacked_size(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "m.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.getinfo("xl/workbook.xml").file_size = limits.UNPACKED_BYTES + 1
    with pytest.raises(InputError, match="2,000,000,000"):
        read(tmp_path / "m.xlsx")


def test_a_stray_cell_in_the_far_corner_does_not_fill_the_memory(tmp_path, read):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "dlo")
    with pytest.raises(InputError, match="50,000,000 cells"):
        read(tmp_path / "m.xlsx")


def test_a_dictionary_expands_no_entities(saved):
    with pytest.raises(InputError, match="entities"):
        read_dictionary(saved("d.lift", ENTITIES + "<lift>&b;</lift>"), "ht")


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's")
def test_refusals_fit_under_a_cap_on_memory_and_time(saved):
    program = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from sfdetect.errors import InputError
from sfdetect.formats.messages import read_messages
for path in sys.argv[1:]:
    try:
        list(read_messages(path))
    except InputError:
        print("refused")
"""
    paths = [saved(name, content()) for name, (content, _) in CASES.items()]
    printed = subprocess.check_output([sys.executable, "-c", program, *paths], text=True)
    assert printed.split() == ["refused"] * len(CASES)
