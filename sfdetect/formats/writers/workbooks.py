"""Writing columns as an Excel workbook, in which text is always stored as text."""

import logging
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from sfdetect.formats.cells import Column, as_text, name_key, values_of

EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_WIDE_COLUMNS = {"text": 60, "evidence": 30, "gloss": 30, "types": 20, "suggested": 20}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Form:
    """What makes a workbook easy for a person to fill in."""

    widths: Mapping[str, int]
    """By heading. These columns wrap their text."""
    choices: Mapping[str, Sequence[str]]
    """By heading, what a dropdown offers. Anything else may be typed too."""
    instructions: Sequence[Sequence[str]]
    """Sections for a second worksheet, each a title and its paragraphs."""


def write_workbook(
    path: Path,
    headings: Sequence[Sequence[str]],
    blocks: Iterable[list[Column]],
    form: Form | None = None,
) -> None:
    """Write a sheet with a frozen header and filters, going on in more sheets when it is full."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    # The library leaves its scratch files, which hold the messages, behind after an error.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(str(path), options)
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # The same rows, the same file.
        sheets = _Sheets(workbook, headings, form or Form({}, {}, ()))
        for columns in blocks:
            for cells in zip(*map(values_of, columns), strict=True):
                sheets.add(cells)
        sheets.finish()
        if form:
            _add_instructions(workbook, form.instructions)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if sheets.cut:
        logger.warning(
            "Excel holds %s characters in a cell, so %d longer texts are cut short in the "
            "workbook. Write .csv or .jsonl to keep them whole.",
            f"{_EXCEL_CHARACTERS:,}",
            sheets.cut,
        )


def _add_instructions(workbook: Any, sections: Sequence[Sequence[str]]) -> None:
    """In one column, so that no reader takes them for a table of pairs."""
    sheet = workbook.add_worksheet("Instructions")
    sheet.set_column(0, 0, 110, workbook.add_format({"valign": "top", "text_wrap": True}))
    bold, row = workbook.add_format({"bold": True}), 0
    for section in sections:
        for offset, text in enumerate(section):
            sheet.write_string(row + offset, 0, text, None if offset else bold)
        row += len(section) + 1


class _Sheets:
    def __init__(self, workbook: Any, headings: Sequence[Sequence[str]], form: Form) -> None:
        self.cut = 0
        self._form = form
        self._workbook, self._headings = workbook, headings
        self._bold = workbook.add_format({"bold": True, "bg_color": "#E8EDF2", "bottom": 1})
        self._top = workbook.add_format({"valign": "top"})
        self._wrapped = workbook.add_format({"valign": "top", "text_wrap": True, "num_format": "@"})
        self._moments = {
            kind: workbook.add_format({"valign": "top", "num_format": pattern})
            for kind, pattern in {
                datetime: "yyyy-mm-dd hh:mm:ss",
                date: "yyyy-mm-dd",
                time: "hh:mm:ss",
            }.items()
        }
        self._start()

    def _start(self) -> None:
        self._sheet = self._workbook.add_worksheet()
        for column, name in enumerate(self._headings[0]):
            wide = self._form.widths.get(name) or _WIDE_COLUMNS.get(name_key(name))
            width = wide or min(max(len(name) + 4, 20 if "date" in name.lower() else 10), 40)
            self._sheet.set_column(column, column, width, self._wrapped if wide else self._top)
        for row, names in enumerate(self._headings):
            for column, name in enumerate(names):
                self._sheet.write_string(row, column, name, self._bold)
        self._row = len(self._headings)
        self._sheet.freeze_panes(self._row, 0)

    def finish(self) -> None:
        last_heading, last_column = len(self._headings) - 1, max(len(self._headings[0]) - 1, 0)
        self._sheet.autofilter(last_heading, 0, self._row - 1, last_column)
        for name, choices in self._form.choices.items():
            column, first = self._headings[0].index(name), last_heading + 1
            dropdown = {"validate": "list", "source": list(choices), "show_error": False}
            self._sheet.data_validation(first, column, max(self._row - 1, first), column, dropdown)

    def add(self, cells: Sequence[object]) -> None:
        if self._row == EXCEL_ROWS:
            self.finish()
            self._start()
        sheet, row = self._sheet, self._row
        for column, value in enumerate(cells):
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, int | float) and abs(value) < 1e15:
                sheet.write_number(row, column, value)
            elif type(value) in self._moments and _fits_excel(value):
                sheet.write_datetime(row, column, value, self._moments[type(value)])
            elif text := as_text(value):
                self._write_text(column, text)
        self._row += 1

    def _write_text(self, column: int, text: str) -> None:
        self.cut += len(text) > _EXCEL_CHARACTERS
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text XML, and write it unescaped.
            self._sheet.write_rich_string(
                self._row, column, text[0], text[1], text[2:_EXCEL_CHARACTERS]
            )
        else:
            self._sheet.write_string(self._row, column, text)


def _fits_excel(moment: Any) -> bool:
    return getattr(moment, "tzinfo", None) is None and getattr(moment, "year", 2000) > 1900
