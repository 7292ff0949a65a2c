"""Columns of cells. Values keep their own kind (number, date) until text is asked for."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from typing import Any, TypeAlias

Column: TypeAlias = Any
"""A list, or an Arrow array: one that nobody looks at never becomes Python objects."""

NOT_GIVEN = ("", "-", "–", "—", "none", "n/a", "#n/a", "na", "nan", "null")
"""What stands for a missing label or number. In a message or a dictionary these are words."""

_IGNORED_IN_NAMES = re.compile(r"[\s\ufeff\u200b\u200e\u200f-]|(?<=\w)_")
_WORD = re.compile(r"(?<![^\s፡])[^\w\s]{0,3}[^\W\d_]")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]{1,3}")


def name_key(name: str) -> str:
    """What `Message ID`, `message_id` and `messageId` have in common."""
    return _IGNORED_IN_NAMES.sub("", unicodedata.normalize("NFKC", name)).casefold()


def find_column(header: Sequence[str], names: Iterable[str]) -> int | None:
    """The position of the first of `names` that the header has, however it is spelled there."""
    keys = [name_key(cell) for cell in header]
    for name in names:
        if name in header:
            return header.index(name)
        if name_key(name) in keys:
            return keys.index(name_key(name))
    return None


def listed(names: Iterable[str], most: int = 30) -> str:
    """Names for an error message."""
    quoted = [f'"{" ".join(name.split())[:60]}"' for name in names]
    return ", ".join(quoted[:most]) + (", …" if len(quoted) > most else "")


def count_words(cell: str) -> int:
    """Roughly, which is enough to tell a sentence from a name or a number."""
    return len(_WORD.findall(cell)) + len(_UNSPACED.findall(cell))


def as_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e21:
            return str(int(value))
        case datetime() | date() | time():
            return value.isoformat()
        case bytes():
            return value.decode("utf-8", "backslashreplace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def parse_number(cell: str) -> float | None:
    """A score or a coordinate, also once a spreadsheet has given it a decimal comma or a %."""
    digits = cell.strip().replace(",", ".").replace("−", "-")
    if digits.endswith("%"):
        return float(digits[:-1]) / 100
    return float(digits) if digits else None


def values_of(column: Column) -> list:
    if isinstance(column, list):
        return column
    if str(column.type).startswith("timestamp[ns"):
        from pyarrow import timestamp

        # Python's own times stop at microseconds.
        column = column.cast(timestamp("us", column.type.tz), safe=False)
    return column.to_pylist()


def texts_of(column: Column) -> list[str]:
    values = values_of(column)
    kinds = set(map(type, values))
    if kinds <= {str}:
        return values
    if kinds == {int}:
        return list(map(str, values))
    return ["" if value is None else as_text(value) for value in values]


def transposed(rows: Iterable[Sequence]) -> list[list]:
    return list(map(list, zip(*rows, strict=True)))


def take(column: Column, rows: Sequence[int]) -> Column:
    if isinstance(rows, range) and rows.step == 1:
        return column[rows.start : rows.stop]
    values = values_of(column)
    return [values[row] for row in rows]
