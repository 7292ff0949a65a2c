"""Writing columns as CSV or TSV, so that a spreadsheet never runs a cell as a formula."""

import codecs
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from sfdetect.formats.cells import Column, texts_of, transposed

DELIMITERS = {".csv": ",", ".tsv": "\t"}
_LINES_AT_ONCE = 500
# A signed number, or a lone sign, is no formula.
_NO_FORMULA = r"(?![+-](?:\d++(?:\.\d++)?(?:[eE][+-]?\d++)?)?\Z)"
_FORMULA = re.compile(rf"{_NO_FORMULA}[=+\-@\t\r]", re.ASCII)
_FORMULA_OR_NEUTRALISED = re.compile(rf"'*+{_FORMULA.pattern}", re.ASCII)
_SUSPECT_START = re.compile(r"\0['=+\-@\t\r]")


class Plain(list):
    """Text of our own making that goes into each row as it is, and may span several cells."""


def restored(cell: str) -> str:
    """A cell as it was before `write_delimited` neutralised it."""
    return cell[1:] if cell.startswith("'") and _FORMULA_OR_NEUTRALISED.match(cell) else cell


def write_delimited(
    path: Path,
    headings: Sequence[Sequence[str]],
    blocks: Iterable[list[Column]],
    *,
    for_excel: bool = True,
    reversible: bool = False,
) -> None:
    """Write the heading rows, then the blocks, putting an apostrophe before any formula.

    If `reversible`, a cell that already looks neutralised gains one too, so `restored` is exact.
    """
    delimiter = DELIMITERS[path.suffix.lower()]
    with path.open("wb") as file:
        # Without a byte order mark, Excel reads CSV in the computer's legacy code page.
        if for_excel and delimiter == ",":
            file.write(codecs.BOM_UTF8)
        for columns in chain([transposed(headings)], blocks):
            lines = delimited_lines(columns, delimiter, reversible)
            # In short runs, as one letter beyond Latin-1 makes a whole string wider and slower.
            for start in range(0, len(lines), _LINES_AT_ONCE):
                text = "\n".join([*lines[start : start + _LINES_AT_ONCE], ""])
                file.write(text.encode("utf-8", "replace"))


def delimited_lines(columns: Sequence[Column], delimiter: str, reversible: bool = False) -> Plain:
    formula = _FORMULA_OR_NEUTRALISED if reversible else _FORMULA
    cells = [_escaped(column, delimiter, formula) for column in columns]
    return Plain(map(delimiter.join, zip(*cells, strict=True)))


def _escaped(column: Column, delimiter: str, formula: re.Pattern[str]) -> list[str]:
    """By column, unlike the csv module, so that a harmless column costs next to nothing."""
    if isinstance(column, Plain):
        return column
    cells = texts_of(column)
    joined = "\0".join(["", *cells])
    if _SUSPECT_START.search(joined):
        cells = [
            "'" + cell if cell[:1] in "'=+-@\t\r" and formula.match(cell) else cell
            for cell in cells
        ]
    # Excel splits at semicolons in many countries, so those are quoted too.
    special = [mark for mark in '"\t\r\n' + (",;|" if delimiter == "," else "") if mark in joined]
    if not special:
        return cells
    quoted = list(cells)
    for row in {row for mark in special for row, cell in enumerate(cells) if mark in cell}:
        quoted[row] = '"' + cells[row].replace('"', '""') + '"'
    return quoted
