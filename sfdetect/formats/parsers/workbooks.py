"""Reading Excel and OpenDocument workbooks."""

import html
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePosixPath

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.headings import find_heading, first_rows
from sfdetect.formats.parsers.xml_documents import elements
from sfdetect.formats.sheets import Row, Sheet, sheet_of
from sfdetect.formats.source import Source

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})\d++"[^<>/]*+>')
_FILLED_ROW = re.compile(rb'c r="[A-Z]{1,3}(\d{1,9})"[^<>/]*+>')
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+><f>([^<]*+)</f>(?:<v>(?:0|#NAME\?|)</v>|<v ?/>)?</c>'
)
_REFERENCE = re.compile(r"\b[A-Z]{1,3}\$?\d|[A-Z]\(|\w\[")
_CHUNK_BYTES = 4 << 20


@dataclass
class _Survey:
    """What a sheet's XML shows that the cell values do not."""

    rows: int = 0
    columns: int = 0
    typed: dict[int, dict[int, str]] = field(default_factory=dict)
    """By line and column, text that opened with `=` and so was stored as a formula."""


def read_workbook(source: Source, expected: Collection[str], optional_header: bool) -> list[Sheet]:
    sheets = []
    for title, rows in workbook_rows(source).items():
        heading = find_heading(first_rows(rows(0)), expected, optional_header)
        if heading.header:
            name = f"{source.name} (sheet {title})"
            sheet = sheet_of(name, heading.header, partial(rows, heading.last_line))
            sheets.append(
                replace(sheet, tags=heading.tags, rows_above=heading.rows_above, title=title)
            )
    return sheets


def workbook_rows(source: Source) -> dict[str, Callable[[int], Iterator[Row]]]:
    """For each visible sheet, a function that gives its rows after a given line."""
    surveys = _survey_sheets(source) if source.head.startswith(b"PK") else {}
    try:
        workbook = CalamineWorkbook.from_filelike(source.bytes_from())
        return {
            sheet.name: partial(
                _rows,
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False),
                surveys.get(sheet.name, _Survey()),
            )
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except CalamineError as error:
        if (
            isinstance(error, PasswordError)
            or "EncryptedPackage".encode("utf-16-le") in source.head
        ):
            raise InputError(f"{source.name} has a password. Save a copy without one.") from error
        raise source.damaged(error) from error


def _rows(sheet: CalamineSheet, survey: _Survey, after: int) -> Iterator[Row]:
    if sheet.start is None:
        return
    first_column = sheet.start[1]
    for line, cells in enumerate(sheet.iter_rows(empty_as_none=True), 1):
        if line > after:
            for column, text in survey.typed.get(line, {}).items():
                if 0 <= column - first_column < len(cells):
                    cells[column - first_column] = text
            yield Row(line, cells)


def _survey_sheets(source: Source) -> dict[str, _Survey]:
    with source.archive() as archive:
        # The parser ignores declared sizes, so see that each part is as small as it claims.
        if broken := archive.testzip():
            raise source.damaged(f"in its part {broken}")
        surveys = {title: _survey(archive, part) for title, part in _sheet_parts(source, archive)}
    if sum(survey.rows * survey.columns for survey in surveys.values()) > limits.WORKBOOK_CELLS:
        raise InputError(
            f"{source.name} spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save the sheet as CSV."
        )
    return surveys


def _sheet_parts(source: Source, archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    parts = {PurePosixPath(name).name: name for name in archive.namelist()}
    if not {"workbook.xml", "workbook.xml.rels"} <= parts.keys():
        return

    def attributes(part: str, tag: str) -> list[dict[str, str]]:
        with archive.open(parts[part]) as stream:
            return [
                {key.rpartition("}")[2]: value for key, value in element.items()}
                for element in elements(Source(source.name, stream), tag)
            ]

    targets = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for link in attributes("workbook.xml.rels", "Relationship")
    }
    for sheet in attributes("workbook.xml", "sheet"):
        if part := parts.get(targets.get(sheet.get("id"), "")):
            yield sheet.get("name", ""), part


def _survey(archive: zipfile.ZipFile, part: str) -> _Survey:
    survey = _Survey()
    with archive.open(part) as stream:
        overlap = b""
        while fresh := stream.read(_CHUNK_BYTES):
            chunk, overlap = overlap + fresh, fresh[-40_000:]
            columns = map(_column_number, set(_FILLED_CELL.findall(chunk)))
            survey.columns = max([survey.columns, *columns])
            survey.rows = max([survey.rows, *map(int, set(_FILLED_ROW.findall(chunk)))])
            for letters, line, formula in (
                _FORMULA_WITHOUT_RESULT.findall(chunk) if b"<f>" in chunk else ()
            ):
                text = html.unescape(formula.decode("utf-8", "replace"))
                if not _REFERENCE.search(text):
                    survey.typed.setdefault(int(line), {})[_column_number(letters) - 1] = f"={text}"
    return survey


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
