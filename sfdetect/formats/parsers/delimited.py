"""Reading CSV and TSV as people save and type them."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, islice

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.headings import (
    HEADER_SEARCH_ROWS,
    Heading,
    count_expected,
    find_heading,
    first_rows,
)
from sfdetect.formats.sheets import Block, Row, Sheet, blocks_of, is_blank
from sfdetect.formats.source import HEAD_BYTES, Source

TAB = "\t"
NO_DELIMITER = "\x1f"
"""Stands in for the delimiter of a table with one column."""
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_WELL_QUOTED = re.compile(r'(?:"(?:[^"]|"")*+"|[^"\t]*+)')
_WELL_QUOTED_ROW = re.compile(rf"{_WELL_QUOTED.pattern}(?:\t{_WELL_QUOTED.pattern})*+")
_SAMPLE_LINES = 300


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True
    spaced: bool = False
    """A space follows each delimiter."""
    first_line: int = 1


def read_delimited(source: Source, expected: Collection[str], optional_header: bool) -> Sheet:
    dialect = find_dialect(source, expected)
    rows = first_rows(read_rows(source, dialect))
    heading = find_heading(rows, expected, optional_header)
    if (
        len(heading.header) == 1
        and count_expected(re.split("[,;]", rows[0].cells[0]), expected) > 1
    ):
        raise InputError(
            f"{source.name} has each whole row in one cell. In Excel, split it with "
            "Data > Text to Columns and save it again, or give the original export."
        )
    blocks = partial(_blocks, source, dialect, heading)
    return Sheet(
        source.name, heading.header, blocks, heading.tags, heading.rows_above, is_delimited=True
    )


def read_rows(source: Source, dialect: Dialect) -> Iterator[Row]:
    lines = islice(source.lines(), dialect.first_line - 1, None)
    return _parse(source.name, lines, dialect, dialect.first_line)


def find_dialect(source: Source, expected: Collection[str]) -> Dialect:
    """The delimiter that shows the expected names, or else splits the rows most evenly."""
    lines = io.StringIO(source.opening, newline="").readlines()
    if len(source.head) == HEAD_BYTES and len(lines) > 1:
        lines.pop()
    if declared := _SEPARATOR_LINE.match(source.opening):
        return Dialect(declared[1], first_line=2)
    tabs = Dialect(TAB, quoted=not _has_bare_quotes(lines))
    others = [Dialect(delimiter) for delimiter in ",;|"]
    options = [*others, tabs] if source.suffix == ".csv" else [tabs, *others]
    sample = lines[:_SAMPLE_LINES]
    options = [option for option in options if any(option.delimiter in line for line in sample)]
    trials = {
        option: _trial(sample, option, expected) for option in [*options, Dialect(NO_DELIMITER)]
    }
    best = max(trials, key=lambda option: trials[option][0])
    header = trials[best][1]
    spaced = best.delimiter != TAB and all(name.startswith(" ") for name in header[1:])
    return replace(best, spaced=spaced and len(header) > 1)


def _trial(
    lines: list[str], dialect: Dialect, expected: Collection[str]
) -> tuple[tuple[int, float], list[str]]:
    """How well a dialect fits, and the header that it finds."""
    rows: list[Row] = []
    try:
        for row in _parse("", lines, dialect, 1):
            rows.append(row)
    except InputError:
        pass  # The sample may end inside a quoted cell.
    heading = find_heading(first_rows(rows), expected)
    width = len(heading.header)
    body = [cells for line, cells in rows if line > heading.last_line and not is_blank(cells)]
    # Typed rows leave off empty cells at the end, so a short row counts for something.
    fit = sum(
        1 if len(cells) == width else 0.5 * (len(cells) > 1 and is_blank(cells[width:]))
        for cells in body
    )
    evenness = (fit + 1) / (len(body) + 1)
    if dialect.delimiter == NO_DELIMITER:
        evenness = 0.6
    elif width < 2:
        return (-1, 0), heading.header
    return (count_expected(heading.header, expected), evenness), heading.header


def _has_bare_quotes(lines: list[str]) -> bool:
    """Many tab-separated files never quote, so a quotation mark in them is only text."""
    top = lines[:HEADER_SEARCH_ROWS]
    tabs = max((line.count(TAB) for line in top if '"' not in line), default=0)
    tabs = tabs or min((line.count(TAB) for line in top if TAB in line), default=0)
    with_quotes = [line.rstrip("\r\n") for line in lines if '"' in line]
    if not tabs or any(line.count(TAB) < tabs for line in with_quotes):
        return False  # A quoted cell may run over several lines.
    return not all(
        # A quoted cell that holds a tab makes its row look too long.
        _WELL_QUOTED_ROW.fullmatch(line)
        if line.count(TAB) > tabs
        else all(map(_WELL_QUOTED.fullmatch, line.split(TAB)))
        for line in with_quotes
    )


def _parse(name: str, lines: Iterable[str], dialect: Dialect, number: int) -> Iterator[Row]:
    """Parse strictly, so that a stray quotation mark cannot swallow the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    remaining = iter(lines)
    put_back: deque[str] = deque()
    taken: list[str] = []
    reread = 0

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(remaining, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(
                feed(),
                delimiter=dialect.delimiter,
                quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
                skipinitialspace=dialect.spaced,
                strict=True,
            ):
                yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            first, *swallowed = taken
            reread += len(swallowed)
            # The mark is only text if the next line is a row in its own right.
            following = next((line for line in swallowed if line.strip()), first)
            is_row = following.count(dialect.delimiter) >= first.count(dialect.delimiter)
            if not is_row or reread > 10 * number + 1_000_000:
                raise InputError(
                    f"{name} line {number} opens a quotation mark that is not closed properly. "
                    'Close it, and write a mark inside a quoted cell twice: "".'
                ) from error
            yield Row(number, _as_typed(first, dialect))
            number += 1
            put_back.extendleft(reversed(swallowed))
            taken.clear()


def _as_typed(line: str, dialect: Dialect) -> list[str]:
    cells = line.rstrip("\r\n").split(dialect.delimiter)
    if dialect.delimiter in (TAB, NO_DELIMITER):
        return cells
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]


def _blocks(source: Source, dialect: Dialect, heading: Heading) -> Iterator[Block]:
    name, header, last_line = source.name, heading.header, heading.last_line
    rows: Iterator[Row] = dropwhile(lambda row: row.line <= last_line, read_rows(source, dialect))
    is_large = len(source.head) == HEAD_BYTES
    if is_large and header and source.encoding.startswith("utf-8") and not dialect.spaced:
        from sfdetect.formats.parsers.large_csv import tidy_blocks

        if (first := next(rows, None)) is None:
            return
        above = "".join(islice(source.lines(), first.line - 1)).encode(source.encoding)
        stream = source.bytes_from(len(above))
        offset, line = yield from tidy_blocks(
            stream, header, first.line, dialect.delimiter, dialect.quoted
        )
        rows = _parse(name, source.lines(offset), dialect, line)
    yield from blocks_of(name, header, rows)
