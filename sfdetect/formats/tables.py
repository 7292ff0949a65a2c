"""Small tables, read and written whole."""

import csv
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.files import replacing


@dataclass
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def has(self, name: str) -> bool:
        return name.lower() in [cell.strip().lower() for cell in self.header]

    def column(self, *names: str) -> list[str]:
        for name in filter(self.has, names):
            index = [cell.strip().lower() for cell in self.header].index(name.lower())
            return [row[index] for row in self.rows]
        raise InputError(f"{self.name} needs a column {names[0]}; it has {self.header}.")


def read_table(path: Path, expected: Collection[str] = ()) -> Table:
    with path.open(encoding="utf-8-sig", newline="") as file:
        tabbed = path.suffix != ".csv"
        reader = (
            csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if tabbed else csv.reader(file)
        )
        header, *rows = filter(any, reader)
    rows = [(row + [""] * len(header))[: len(header)] for row in rows]
    return Table(str(path), header, rows, list(range(2, len(rows) + 2)))


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(
            [header, *rows]
        )
