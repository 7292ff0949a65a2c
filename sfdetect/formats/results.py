"""Reading sfdetect's own outputs back, also after a spreadsheet has saved them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from sfdetect.errors import InputError
from sfdetect.formats import detect
from sfdetect.formats.cells import as_text, find_column, listed, parse_number, texts_of, values_of
from sfdetect.formats.dates import iso_date
from sfdetect.formats.headings import count_expected
from sfdetect.formats.labelled import parse_types
from sfdetect.formats.layout import date_column, day_order
from sfdetect.formats.outputs.frame_cells import FRAME_COLUMNS, parse_frames
from sfdetect.formats.outputs.result_tables import SCORE_PREFIX
from sfdetect.formats.sheets import Block, Sheet
from sfdetect.formats.source import Source, open_source
from sfdetect.formats.writers.delimited import restored
from sfdetect.records import Evidence, Frame, Place

_REQUIRED = ("id", "types")
# A spreadsheet saves TRUE in its own language.
_TRUE = {"true", "yes", "1", "vrai", "verdadero", "verdadeiro", "wahr", "истина"}
_REMEDY = "Give a .jsonl, .csv, .tsv, .xlsx or .parquet file that sfdetect predict wrote."

_types_of = lru_cache(maxsize=4096)(parse_types)


@dataclass(slots=True)
class Result:
    """One row of an output. What the file lacks is None or empty."""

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
    with open_source(Path(path)) as source:
        if detect.is_json(source):
            yield from _json_results(source)
            return
        sheets = [sheet for sheet in detect.table_sheets(source, _REQUIRED) if sheet.header]
        ours = [sheet for sheet in sheets if count_expected(sheet.header, _REQUIRED) == 2]
        if sheets and not ours:
            raise InputError(
                f'{source.name} needs the columns "id" and "types", but has '
                f"{listed(sheets[0].header)}. {_REMEDY}"
            )
        for sheet in ours:
            yield from _table_results(sheet)


def _json_results(source: Source) -> Iterator[Result]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            row = orjson.loads(line)
            types = row["types"]
            yield Result(
                as_text(row["id"]),
                row.get("text"),
                _types_of(" ".join(types) if isinstance(types, list) else types or ""),
                row.get("scores") or {},
                row.get("priority"),
                row.get("unread"),
                tuple(map(_frame, row.get("frames") or ())),
                bool(row.get("answered")),
                row.get("date"),
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f'{source.name} line {number} is not a JSON object with "id" and "types". {_REMEDY}'
            ) from error


def _frame(frame: dict[str, Any]) -> Frame:
    place = frame.get("place")
    return Frame(
        frame["type"],
        frame["score"],
        tuple(
            Evidence(item["start"], item["end"], item["text"], item.get("gloss"))
            for item in frame.get("evidence") or ()
        ),
        frame.get("status"),
        frame.get("urgent"),
        frame.get("relief"),
        Place(*map(place.get, Place.__slots__)) if place else None,
    )


def _table_results(sheet: Sheet) -> Iterator[Result]:
    dates = date_column(sheet)
    day_first = None if dates is None else day_order(sheet, dates)
    for block in sheet.blocks():
        stamps = [None] * len(block) if dates is None else values_of(block.columns[dates])
        for line, row, stamp in zip(block.lines, _named_cells(sheet, block), stamps, strict=True):
            if not "".join(row.values()).strip():
                continue
            try:
                yield _result(row, iso_date(stamp, day_first))
            except ValueError as error:
                raise InputError(
                    f"{sheet.name} line {line} has text for a number ({error}). Correct it."
                ) from error


def _score_columns(sheet: Sheet) -> dict[str, int]:
    """Ours follow `types`, unless someone has moved them; one of the user's own may precede it."""
    names = [name.strip().lower().replace(" ", "_") for name in sheet.header]
    found = {name: column for column, name in enumerate(names) if name.startswith(SCORE_PREFIX)}
    types = find_column(sheet.header, ["types"]) or 0
    return {name: column for name, column in found.items() if column > types} or found


def _named_cells(sheet: Sheet, block: Block) -> Iterator[dict[str, str]]:
    """Each row's cells in the columns that `predict` adds."""
    names = (*_REQUIRED, "text", "priority", "unread", "answered", *FRAME_COLUMNS)
    found = {name: find_column(block.header, [name]) for name in names}
    positions = {name: position for name, position in found.items() if position is not None}
    positions |= _score_columns(sheet)
    columns = {name: texts_of(block.columns[position]) for name, position in positions.items()}
    if sheet.is_delimited:
        for name in columns.keys() & {"id", "text", "evidence", "gloss", "place"}:
            columns[name] = list(map(restored, columns[name]))
    return (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))


def _result(row: dict[str, str], date: str | None) -> Result:
    types = _types_of(row["types"])
    scores = {
        name[len(SCORE_PREFIX) :]: score
        for name, cell in row.items()
        if name.startswith(SCORE_PREFIX) and (score := parse_number(cell)) is not None
    }
    has_frames = types and "evidence" in row
    return Result(
        row["id"].strip(),
        row.get("text"),
        types,
        scores,
        parse_number(row.get("priority", "")),
        row["unread"].strip().lower() in _TRUE if "unread" in row else None,
        parse_frames(row, row.get("text", ""), types, scores) if has_frames else (),
        row.get("answered", "").strip().lower() in _TRUE,
        date,
    )
