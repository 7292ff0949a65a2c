"""The shape that every input takes once it is parsed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.cells import Column, as_text, texts_of, transposed

_BLOCK_ROWS = 5_000
_BLOCK_CELLS = 500_000
_BLOCK_CHARACTERS = 4_000_000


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

    def text_rows(self) -> Iterator[Row]:
        rows = zip(self.lines, *map(texts_of, self.columns), strict=True)
        return (Row(line, cells) for line, *cells in rows)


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

    def text_rows(self) -> Iterator[Row]:
        return (row for block in self.blocks() for row in block.text_rows())


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(as_text(cell).strip() for cell in cells)


def padded(cells: list, width: int) -> list:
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
        fitting = min(_BLOCK_CELLS / (len(probe[0]) + 1), _BLOCK_CHARACTERS / characters)
        size = min(_BLOCK_ROWS, int(fitting)) + 1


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
    return padded(row.cells[:width], width)


def sheet_of(name: str, header: list[str], rows: Callable[[], Iterable[Row]]) -> Sheet:
    return Sheet(name, header, lambda: blocks_of(name, header, rows()))
