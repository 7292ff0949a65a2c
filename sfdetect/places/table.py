"""`places.tsv`: all that finding places needs, in a table that a person can correct."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.gazetteers import parse_population, parse_position
from sfdetect.formats.tables import read_table, write_table

PLACES_FILE = "places.tsv"
PLACES_FORMAT = "1"
COLUMNS = ("kind", "text", "id", "name", "latitude", "longitude", "population")


class Kind(StrEnum):
    NAME = "name"
    """A place's name, also in other spellings."""
    EXACT = "exact"
    """A place's name, only as it is written here."""
    COMMON = "common"
    """A place's name that is also a word, and so needs a noun or a preposition beside it."""
    WORD = "word"
    """Not a place, however much it looks like one."""
    NOUN = "noun"
    """A word such as "town"."""
    PREPOSITION = "preposition"
    """A word such as "in", which may also be attached to a name."""
    STREET = "street"
    """A word such as "street", after which a name is not the town's."""


NAME_KINDS = (Kind.NAME, Kind.EXACT, Kind.COMMON)


@dataclass(frozen=True, slots=True)
class Site:
    id: str
    name: str
    latitude: float | None
    longitude: float | None
    population: int


@dataclass(frozen=True, slots=True)
class Row:
    kind: Kind
    text: str
    site: Site | None = None


def write_places(path: Path, rows: Iterable[Row]) -> None:
    def cells(row: Row) -> list[object]:
        values = (getattr(row.site, column, None) for column in COLUMNS[2:])
        return [row.kind.value, row.text, *("" if value is None else value for value in values)]

    version = ["format", PLACES_FORMAT, *[""] * len(COLUMNS[2:])]
    write_table(path, COLUMNS, [version, *map(cells, rows)])


def read_places(path: Path) -> list[Row]:
    table = read_table(path, COLUMNS)
    rows = []
    sites: dict[str, Site] = {}
    for line, *cells in zip(table.lines, *map(table.column, COLUMNS), strict=True):
        kind, text, id, name, latitude, longitude, population = (cell.strip() for cell in cells)
        kind = kind.lower()
        where = f"{path} line {line}"
        if kind == "format":
            if text != PLACES_FORMAT:
                raise InputError(f"{path} comes from a newer sfdetect. Upgrade to open it.")
        elif kind in NAME_KINDS:
            id = id or name or text
            if id not in sites:
                position = parse_position(latitude, longitude, where)
                sites[id] = Site(id, name or text, *position, parse_population(population))
            rows.append(Row(Kind(kind), text, sites[id]))
        elif kind in list(Kind):
            rows.append(Row(Kind(kind), text))
        else:
            raise InputError(f"{where} has the kind {kind!r}. Use one of: {', '.join(Kind)}.")
    return rows
