"""Which column names a message, and how `--new` knows the message again."""

import numpy as np
import pytest
from xxhash import xxh3_64_intdigest

from sfdetect.errors import InputError
from sfdetect.formats.messages import read_messages
from sfdetect.pipeline.ledger import Tagged, recording
from sfdetect.project import Project
from sfdetect.project.layout import INTERNAL


@pytest.mark.parametrize(
    "name",
    ["Ref No", "Reference", "Ref #", "Case number", "Ticket ID", "No.", "N°", "Serial", "S/N"],
)
def test_a_serial_column_gives_the_ids(saved, read, name):
    path = saved("m.csv", f"{name},text\n41,dlo\nA-7,manje\nTOTAL,\n")
    assert [id for id, _ in read(path)] == ["41", "A-7", "TOTAL"]


@pytest.mark.parametrize(
    "cells", [("4", "4"), ("4", ""), ("radio", "poster"), ("37123456", "37123457")]
)
def test_values_that_cannot_be_ids_are_passed_over(saved, read, cells):
    path = saved("m.csv", "No.,text\n" + "".join(f"{cell},dlo\n" for cell in cells))
    assert [id for id, _ in read(path)] == ["1", "2"]


def test_sheets_keep_their_serials_apart_and_say_what_was_read(workbook):
    rows = [["Ref No", "Message"], [1, "dlo"]]
    messages = read_messages(workbook(Mon=rows, Tue=rows))
    assert [id for batch in messages for id in batch.ids] == ["1", "Tue:1"]
    assert (
        str(messages.chosen[1]) == 'sheet "Tue": text from "Message", ids from "Ref No", no dates'
    )


@pytest.mark.parametrize("page", ["\n<!doctype html>\n<p>dlo", "<!-- saved -->\n<HTML>", "<table>"])
def test_a_web_page_is_refused(saved, read, page):
    with pytest.raises(InputError, match="is a web page"):
        read(saved("export.xls", page))


@pytest.fixture
def project(saved):
    return Project(saved("sfdetect.toml", 'language = "hat"').parent)


@pytest.fixture
def new(project, saved):
    def ids(*lines, only_new=True):
        tagged, found = Tagged(project), []
        with recording(project) as record:
            for whole in read_messages(saved("m.csv", "\n".join(lines)), batch_size=2):
                batch = tagged.new_in(whole) if only_new else whole
                record(batch)
                found += batch.ids
        return found

    return ids


def test_further_copies_are_new(new):
    for _ in range(2):
        new("text", "dlo", only_new=False)
    assert new("text", "dlo", "dlo", "dlo") == ["2", "3"]
    assert new("text", "dlo", "dlo", "dlo") == []
    assert new("text", "dlo", "tant", "dlo", "dlo", "dlo") == ["2", "5"]


def test_other_rows_do_not_change_a_message_s_date(new):
    assert new("date,text", "01/02/2024,dlo") == ["1"]
    assert new("date,text", "01/02/2024,dlo", "13/02/2024,dlo") == ["2"]
    assert new("date,text", "01/02/2024,dlo", "03/02/2024,dlo") == ["2"]
    assert new("date,text", "2024-02-13,dlo") == []


def test_a_serial_tells_two_senders_apart_unless_it_starts_afresh(new):
    head = "Ref No,date,text"
    assert new(head, "1,2024-02-01,dlo", "2,2024-02-01,tant") == ["1", "2"]
    assert new(head, "3,2024-02-01,dlo") == ["3"]
    assert new(head, "1,2024-02-01,dlo", "3,2024-02-01,dlo") == []
    assert new(head, "1,2024-02-01,tant", "2,2024-02-01,manje") == ["2"]
    assert new(head, "1,2024-02-02,dlo") == ["1"]


def test_a_ledger_of_texts_and_dates_as_read_still_matches(new, project):
    stored = [("dlo", "2010-01-17"), ("dlo", "2010-01-17"), ("tant", ""), ("manje", "")]
    texts, dates = np.array(
        [[xxh3_64_intdigest(s.encode()) for s in row] for row in stored], "<u8"
    ).T
    project.path(INTERNAL, "tagged").mkdir(parents=True)
    np.c_[texts + dates, 3 * (texts + dates) + texts].tofile(project.path(INTERNAL, "tagged/0.bin"))
    rows = ["1,17/01/2010,dlo", "2,17/01/2010,dlo", "3,22 janvier 2010,tant", "4,01/02/2010,manje"]
    assert new("Ref No,date,text", *rows, "5,17/01/2010,dlo") == ["5"]
    assert new("Ref No,date,text", *rows, "5,17/01/2010,dlo") == []
