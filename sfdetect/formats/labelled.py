"""English texts with their types: the built-in corpus, or a user's own."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.cells import NOT_GIVEN
from sfdetect.formats.layout import TEXT_NAMES
from sfdetect.formats.tables import Table, read_table
from sfdetect.situations import FIELD_VALUES

TYPES_NAMES = ("types", "type", "labels", "label", "categories", "category")
# Brackets and quotation marks come with lists saved from Python or JSON.
_BETWEEN_TYPES = re.compile(r"""[\s,;|\[\]"'\u200b]+""")
_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}


@dataclass(slots=True)
class LabelledText:
    id: str
    text: str
    types: tuple[str, ...]
    fields: dict[str, str] = field(default_factory=dict)
    """Those of status, urgent and relief that are given."""


def parse_types(cell: str) -> tuple[str, ...]:
    """The distinct names in a cell such as `Water, food`. An empty cell or `none` has none."""
    parts = _BETWEEN_TYPES.split(unicodedata.normalize("NFKC", cell).lower())
    names = (part.rstrip(".") for part in parts)
    return tuple(dict.fromkeys(name for name in names if name not in NOT_GIVEN))


def read_labelled(path: Path) -> list[LabelledText]:
    """Read a table of `text` and `types`. Rows without an `id` column are numbered from 1."""
    table = read_table(path, ("id", *TEXT_NAMES, *TYPES_NAMES))
    texts, types = table.column(*TEXT_NAMES, "english"), table.column(*TYPES_NAMES)
    ids = table.column("id") if table.has("id") else map(str, range(1, len(texts) + 1))
    fields = {name: _field(table, name) for name in FIELD_VALUES if table.has(name)}
    return [
        LabelledText(
            id.strip(),
            text,
            parse_types(cell),
            {name: values[row] for name, values in fields.items() if values[row]},
        )
        for row, (id, text, cell) in enumerate(zip(ids, texts, types, strict=True))
        if text.strip()
    ]


def _field(table: Table, name: str) -> list[str]:
    cells = [cell.strip().lower() for cell in table.column(name)]
    values = ["" if cell in NOT_GIVEN else _SPELLINGS.get(cell, cell) for cell in cells]
    allowed = FIELD_VALUES[name]
    if set(values).isdisjoint(allowed):
        return [""] * len(values)  # The user's own column, such as a status of `open`.
    for line, value in zip(table.lines, values, strict=True):
        if value and value not in allowed:
            raise InputError(
                f'{table.name} line {line} has "{value}" under {name}. '
                f"Write one of {', '.join(allowed)}, or leave it empty."
            )
    return values
