"""The shape that every input takes once it is parsed, and finding a table's header."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.cells import Column, as_text, name_key, transposed

HEADER_SEARCH_ROWS = 25
_BLOCK_ROWS = 5_000
_BLOCK_CELLS = 500_000
_BLOCK_CHARACTERS = 4_000_000
_HXL_TAG = re.compile(r"\s*#([a-z]\w*)(?:\s*\+[a-z]\w*)*\s*", re.IGNORECASE | re.ASCII)
# A message may be nothing but a hashtag, so a tag row must also use HXL's own vocabulary.
_HXL_NAMES = re.compile(
    "adm[1-5]|affected|contact|country|date|description|event|geo|indicator|inneed|item|loc|meta"
    "|need|org|region|sector|severity|status|value"
)
_DIGITS = re.compile(r"\d+")


class Row(NamedTuple):
    line: int
    cells: list[Any]


@dataclass
class Block:
    """Some rows of a sheet, by column. A later block may add columns after these."""

    header: list[str]
    columns: list[Column]
    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)


@dataclass
class Sheet:
    name: str
    """The file, and the tab if it has several, for error messages."""
    header: list[str]
    blocks: Callable[[], Iterator[Block]]
    """Each call starts again from the first row."""
    tags: list[str] | None = None
    """HXL hashtags, one for each column."""
    rows_above: int = 0
    """How many titles and notes stand above the header."""
    title: str = ""
    """The name of a workbook's tab."""
    is_delimited: bool = False
    """CSV or TSV, where an apostrophe may stand before text that looks like a formula."""

    @cached_property
    def sample(self) -> Block:
        return next(self.blocks(), Block(self.header, [[] for _ in self.header], []))


class Heading(NamedTuple):
    header: list[str]
    tags: list[str] | None
    last_line: int
    """The data starts after this line."""
    rows_above: int = 0


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(as_text(cell).strip() for cell in cells)


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """The rows that a header is looked for in, as text."""
    filled = (row for row in rows if not is_blank(row.cells))
    return [
        Row(line, list(map(as_text, cells))) for line, cells in islice(filled, HEADER_SEARCH_ROWS)
    ]


def count_expected(cells: Iterable[str], expected: Collection[str]) -> int:
    return len(set(map(name_key, cells)).intersection(map(name_key, expected)))


def find_heading(rows: list[Row], expected: Collection[str], optional: bool = False) -> Heading:
    """Find the header among `first_rows`, under any titles.

    If the header is `optional` and the row in its place is data, the columns get numbers.
    """
    if not rows:
        return Heading([], None, 0)
    for index, (line, cells) in enumerate(rows):
        if _is_tag_row(cells):
            names = rows[index - 1].cells if index else [cell.lstrip("# ") for cell in cells]
            width = max(len(names), len(cells))
            return Heading(_padded(names, width), _padded(cells, width), line, max(index - 1, 0))
    index = _header_index(rows, expected)
    line, cells = rows[index]
    if optional and not count_expected(cells, expected) and _is_data(rows[index:]):
        return Heading([f"column {n + 1}" for n in range(len(cells))], None, line - 1, index)
    return Heading(cells, None, line, index)


def _header_index(rows: list[Row], expected: Collection[str]) -> int:
    filled = [[cell for cell in row.cells if cell.strip()] for row in rows]
    spans = [max(n for n, cell in enumerate(row.cells) if cell.strip()) for row in rows]
    widest, last_column = max(map(len, filled)), max(spans)
    first_full = next(
        index
        for index, cells in enumerate(filled)
        if len(cells) * 2 > widest or (len(cells) * 2 == widest and spans[index] == last_column)
    )
    best, most = first_full, 0
    for index, cells in enumerate(filled):
        matches = count_expected(cells, expected)
        # One known name is weak evidence: a title or a value can be `Message` too.
        is_title = len(cells) == 1 < widest and spans[index] < last_column
        is_value = index > (first_full if widest > 1 else 1) and (
            len(cells) <= len(filled[first_full]) or any(cell.isdigit() for cell in cells)
        )
        if matches > most and (matches > 1 or not (is_title or is_value)):
            best, most = index, matches
    return best


def _is_data(rows: list[Row]) -> bool:
    """Whether the first row is like the others: a lone column, or numbers shaped like theirs."""
    first, *others = ([_DIGITS.sub("0", cell) for cell in row.cells] for row in rows[:2])
    if sum(1 for cell in first if cell.strip()) == 1 == len(first):
        return True
    below = others[0] if others else ["0"] * len(first)
    return any("0" in cell and cell == under for cell, under in zip(first, below, strict=False))


def _is_tag_row(cells: list[str]) -> bool:
    filled = [_HXL_TAG.fullmatch(cell) for cell in cells if cell.strip()]
    names = [tag[1].lower() for tag in filled if tag]
    enough = len(names) == len(filled) or len(names) * 2 >= max(len(filled), 4)
    return enough and any(map(_HXL_NAMES.fullmatch, names))


def _padded(cells: list, width: int) -> list:
    return cells + [""] * (width - len(cells))


def check_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise InputError(
            f"{name} has more than {limits.COLUMNS:,} columns, which is the limit. "
            "Keep only the columns that you need."
        )


def grouped(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows in lists of a bounded size, however wide the table or long its texts."""
    remaining = iter(rows)
    size = 200
    while group := list(islice(remaining, size)):
        yield group
        probe = [row.cells for row in group[:: len(group) // 20 + 1]]
        characters = sum(len(str(cells)) for cells in probe) / len(probe)
        size = (
            int(
                min(_BLOCK_ROWS, _BLOCK_CELLS / (len(probe[0]) + 1), _BLOCK_CHARACTERS / characters)
            )
            + 1
        )


def blocks_of(name: str, header: list[str], rows: Iterable[Row]) -> Iterator[Block]:
    """Fit rows to the header. A row with more cells than it has is ambiguous, so is refused."""
    width = len(header)
    check_width(name, width)
    for group in grouped(rows) if width else ():
        lines, cells = zip(*group, strict=True)
        if set(map(len, cells)) != {width}:
            cells = tuple(_fitted(name, row, width) for row in group)
        yield Block(header, transposed(cells), lines)


def _fitted(name: str, row: Row, width: int) -> list:
    if row.cells == ["```"]:  # The end of a table that was copied from Markdown.
        return [""] * width
    if not is_blank(row.cells[width:]):
        raise InputError(
            f"{name} line {row.line} has {len(row.cells)} cells, but the header has {width}. "
            "Put double quotes around a cell that holds the separator."
        )
    return _padded(row.cells[:width], width)


def sheet_of(name: str, header: list[str], rows: Callable[[], Iterable[Row]]) -> Sheet:
    return Sheet(name, header, lambda: blocks_of(name, header, rows()))
