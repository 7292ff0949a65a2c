"""Finding a table's header, under any titles, and telling it from a first row of data."""

import re
from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

from sfdetect.formats.cells import as_text, count_words, name_key
from sfdetect.formats.sheets import Row, is_blank, padded

HEADER_SEARCH_ROWS = 25
_LONGEST_NAME = 3
"""In words. A longer cell above sentences is a sentence too, unless its row shows otherwise."""
_COMMON_NAMES = ("name", "nom", "nombre", "sender", "from", "place", "location", "description")
_HXL_TAG = re.compile(r"\s*#([a-z]\w*)(?:\s*\+[a-z]\w*)*\s*", re.IGNORECASE | re.ASCII)
# A message may be nothing but a hashtag, so a tag row must also use HXL's own vocabulary.
_HXL_NAMES = re.compile(
    "adm[1-5]|affected|contact|country|date|description|event|geo|indicator|inneed|item|loc|meta"
    "|need|org|region|sector|severity|status|value"
)
_DIGITS = re.compile(r"\d+")


class Heading(NamedTuple):
    header: list[str]
    tags: list[str] | None
    last_line: int
    """The data starts after this line."""
    rows_above: int = 0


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
            return Heading(padded(names, width), padded(cells, width), line, max(index - 1, 0))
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
    """Whether the first row is like the others. In doubt it is, so that no message is lost."""
    if len(rows[0].cells) == 1:
        return True
    if count_expected(rows[0].cells, _COMMON_NAMES):
        return False
    columns = [
        (first, [cell for row in rows[1:] for cell in row.cells[n : n + 1] if cell.strip()])
        for n, first in enumerate(rows[0].cells)
        if first.strip()
    ]
    if any(_is_like_number(first, below) for first, below in columns):
        return True
    columns.sort(key=lambda column: sum(map(count_words, column[1] or column[:1])))
    *others, (text, texts) = columns
    if any(_names_numbers(first, below) for first, below in others):
        return False
    if any(first in below for first, below in columns):
        return True
    words = count_words(text)
    return words > _LONGEST_NAME or words >= max(min(map(count_words, texts), default=words + 1), 2)


def _is_like_number(first: str, below: list[str]) -> bool:
    shape = _DIGITS.sub("0", first)
    return "0" in shape and shape == (_DIGITS.sub("0", below[0]) if below else "0")


def _names_numbers(first: str, below: list[str]) -> bool:
    """Such as `Phone` or `Q1` above a column of numbers."""
    return bool(below) and count_words(first) > 0 and all(map(_DIGITS.search, below))


def _is_tag_row(cells: list[str]) -> bool:
    filled = [_HXL_TAG.fullmatch(cell) for cell in cells if cell.strip()]
    names = [tag[1].lower() for tag in filled if tag]
    enough = len(names) == len(filled) or len(names) * 2 >= max(len(filled), 4)
    return enough and any(map(_HXL_NAMES.fullmatch, names))
