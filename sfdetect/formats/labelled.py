"""English texts with their types."""

from dataclasses import dataclass, field
from pathlib import Path

from sfdetect.formats.tables import read_table
from sfdetect.situations import FIELD_VALUES


@dataclass(slots=True)
class LabelledText:
    id: str
    text: str
    types: tuple[str, ...]
    fields: dict[str, str] = field(default_factory=dict)


def parse_types(cell: str) -> tuple[str, ...]:
    names = cell.lower().replace(",", " ").replace(";", " ").split()
    return tuple(dict.fromkeys(name for name in names if name not in ("none", "-")))


def read_labelled(path: Path) -> list[LabelledText]:
    table = read_table(path, ("text", "types"))
    ids = table.column("id") if table.has("id") else map(str, table.lines)
    fields = {name: table.column(name) for name in FIELD_VALUES if table.has(name)}
    return [
        LabelledText(
            id,
            text,
            parse_types(types),
            {n: c[row] for n, c in fields.items() if c[row] not in ("", "-")},
        )
        for row, (id, text, types) in enumerate(
            zip(ids, table.column("text"), table.column("types"), strict=True)
        )
    ]
