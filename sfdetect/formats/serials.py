"""Finding the column in which a team numbers its own log, such as `Ref No`."""

import re

from sfdetect.formats.cells import count_words, name_key, texts_of
from sfdetect.formats.sheets import Sheet

_NUMBER = r"(?:#|n[or°]?|num|number|n[uú]m[eé]ro)"
_THING = (
    r"(?:r[eé]f(?:[eé]rence|erencia)?|case|ticket|serial|record|entry|log|report|feedback"
    r"|message|msg|sms|row|dossier|caso|s[lr]?)"
)
_NAME = re.compile(
    rf"{_THING}(?:{_NUMBER}|id|code|ref)|{_NUMBER}(?:de|d')?(?:{_THING}|ordre)"
    r"|r[eé]f(?:[eé]rence|erencia)?|serial|ticket"
)
_BARE_NAME = re.compile(_NUMBER)
_PHONE = re.compile(r"\+?[\d ().-]{7,}")
_SAMPLE_ROWS = 5_000


def serial_column(sheet: Sheet, text_columns: tuple[int, ...]) -> int | None:
    """A column with such a name, if it gives the first messages a value of their own each."""
    keys = [re.sub("[./:]", "", name_key(name)) for name in sheet.header]
    named = [
        (column, pattern)
        for pattern in (_NAME, _BARE_NAME)
        for column, key in enumerate(keys)
        if pattern.fullmatch(key) and column not in text_columns
    ]
    for column, pattern in named:
        rows = zip(
            *(texts_of(sheet.sample.columns[n][:_SAMPLE_ROWS]) for n in (column, *text_columns)),
            strict=True,
        )
        cells = [cell.strip() for cell, *texts in rows if "".join(texts).strip()]
        # A bare `No.` may be the sender's number, which must not travel as an id.
        if _can_be_ids(cells) and not (pattern is _BARE_NAME and any(map(_PHONE.match, cells))):
            return column
    return None


def _can_be_ids(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) > 0.9 * len(cells) and all(
        count_words(cell) < 3 and any(map(str.isdigit, cell)) for cell in filled
    )
