"""A message's frames as the cells of one table row, and back.

A cell holds one value if all the frames agree, and `water: dlo | food: manje` if not.
"""

from collections.abc import Mapping, Sequence

from sfdetect.formats.cells import parse_number, transposed
from sfdetect.records import Evidence, Frame, Place

FRAME_COLUMNS = (
    *("evidence", "gloss", "status", "urgent", "relief"),
    *("place", "place_id", "latitude", "longitude"),
)
_BETWEEN_FRAMES, _BETWEEN_WORDS = " | ", ", "
_NO_GLOSS = "?"
_NO_PLACE = ("", "", None, None)
_URGENT = {None: "", True: "yes", False: "no"}


def frame_columns(frames: Sequence[tuple[Frame, ...]]) -> list[list]:
    """The `FRAME_COLUMNS` for each message's frames."""
    empty = ("",) * (len(FRAME_COLUMNS) - 2) + (None, None)
    rows = [
        (_cells(own[0]) if len(own) == 1 else _combined(own)) if own else empty for own in frames
    ]
    return transposed(rows)


def _cells(frame: Frame) -> tuple:
    place = frame.place
    return (
        _BETWEEN_WORDS.join([evidence.text for evidence in frame.evidence]),
        _BETWEEN_WORDS.join([evidence.gloss or _NO_GLOSS for evidence in frame.evidence]),
        frame.status or "",
        _URGENT[frame.urgent],
        frame.relief or "",
        *((place.name, place.id, place.latitude, place.longitude) if place else _NO_PLACE),
    )


def _combined(frames: tuple[Frame, ...]) -> tuple:
    rows = list(map(_cells, frames))
    *columns, _, _ = zip(*rows, strict=True)
    cells = [
        values[0] if values.count(values[0]) == len(values) else _by_type(frames, values)
        for values in columns
    ]
    # Coordinates stay numbers, for mapping tools: they are the first place's.
    first_placed = next(
        (row for row, frame in zip(rows, frames, strict=True) if frame.place), rows[0]
    )
    return (*cells, *first_placed[-2:])


def _by_type(frames: tuple[Frame, ...], values: tuple) -> str:
    pairs = zip(frames, values, strict=True)
    return _BETWEEN_FRAMES.join([f"{frame.type}: {value}" for frame, value in pairs if value])


def parse_frames(
    cells: Mapping[str, str], text: str, types: Sequence[str], scores: Mapping[str, float]
) -> tuple[Frame, ...]:
    """A table keeps no offsets, so each piece of evidence gets its first place in the text."""
    frames = []
    first_place = None
    for type in types:
        own = {name: _value_for(type, types, cells.get(name, "")) for name in FRAME_COLUMNS}
        first_place = first_place or own["place_id"]
        if own["place_id"] != first_place:
            own["latitude"] = own["longitude"] = ""
        frames.append(
            Frame(
                type,
                scores.get(type, 1.0),
                _evidence(own["evidence"], own["gloss"], text),
                own["status"].lower() or None,
                own["urgent"].lower() in ("yes", "true") if own["urgent"] else None,
                own["relief"].lower() or None,
                _place(own) if own["place"] else None,
            )
        )
    return tuple(frames)


def _value_for(type: str, types: Sequence[str], cell: str) -> str:
    if ": " not in cell:
        return cell.strip()
    parts = [part.partition(": ") for part in cell.split(_BETWEEN_FRAMES)]
    by_type = {name: value for name, _, value in parts}
    return by_type.get(type, "") if parts[0][0] in types else cell


def _evidence(spans: str, glosses: str, text: str) -> tuple[Evidence, ...]:
    meanings = iter(glosses.split(_BETWEEN_WORDS))
    found = []
    for span in filter(None, spans.split(_BETWEEN_WORDS)):
        gloss, start = next(meanings, ""), text.find(span)
        if start >= 0:
            found.append(
                Evidence(
                    start, start + len(span), span, None if gloss in ("", _NO_GLOSS) else gloss
                )
            )
    return tuple(found)


def _place(cells: Mapping[str, str]) -> Place:
    latitude, longitude = (parse_number(cells[name]) for name in ("latitude", "longitude"))
    return Place(cells["place_id"], cells["place"], 0, 0, "", latitude, longitude)
