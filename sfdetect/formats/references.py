"""The right answers that predictions are scored against."""

from pathlib import Path

from sfdetect.formats.labelled import parse_types
from sfdetect.formats.tables import read_table


def read_reference(path: Path) -> dict[str, list[frozenset[str]]]:
    table = read_table(path, ("id", "types"))
    reference: dict[str, list[frozenset[str]]] = {}
    for id, types in zip(table.column("id"), table.column("types"), strict=True):
        reference.setdefault(id, []).append(frozenset(parse_types(types)))
    return reference
