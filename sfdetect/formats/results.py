"""Reading sfdetect's own outputs back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from sfdetect.formats.labelled import parse_types
from sfdetect.formats.tables import read_table
from sfdetect.records import Evidence, Frame, Place


@dataclass(slots=True)
class Result:
    id: str
    text: str | None = None
    types: tuple[str, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)
    priority: float | None = None
    unread: bool | None = None
    frames: tuple[Frame, ...] = ()
    answered: bool = False
    date: str | None = None


def read_results(path: Path) -> Iterator[Result]:
    if path.suffix != ".jsonl":
        table = read_table(path)
        for id, types in zip(table.column("id"), table.column("types"), strict=True):
            yield Result(id, types=parse_types(types))
        return
    for row in map(orjson.loads, path.read_bytes().splitlines()):
        frames = tuple(
            Frame(
                **f
                | {
                    "evidence": tuple(Evidence(**e) for e in f["evidence"]),
                    "place": f["place"] and Place(**f["place"]),
                }
            )
            for f in row.get("frames", ())
        )
        yield Result(**row | {"types": tuple(row["types"]), "frames": frames})
