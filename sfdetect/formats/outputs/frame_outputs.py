"""Outputs with a record for each frame: LoReHLT's JSON, GeoJSON, and counts by place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import orjson

from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.cells import texts_of, transposed
from sfdetect.formats.lorelei import SEGMENTS, segment_at
from sfdetect.formats.writers.delimited import write_delimited
from sfdetect.records import Frame, Predictions, rounded
from sfdetect.situations import describe

_COUNT_COLUMNS = {
    "place": "#loc+name",
    "place_id": "#loc+code",
    "latitude": "#geo+lat",
    "longitude": "#geo+lon",
    "type": "#need+type",
    "messages": "#indicator+messages+num",
    "urgent": "#indicator+urgent+num",
}


class _JsonArray:
    """Streams the items of an array that `opening` and `closing` enclose."""

    opening, closing = b"[", b"\n]\n"

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._separator = b"\n"
        file.write(self.opening)

    def items(self, batch: MessageBatch, predictions: Predictions) -> Iterator[dict]:
        raise NotImplementedError

    def write(self, batch: MessageBatch, predictions: Predictions) -> None:
        for item in self.items(batch, predictions):
            self._file.write(
                self._separator + orjson.dumps(item, option=orjson.OPT_SERIALIZE_NUMPY)
            )
            self._separator = b",\n"

    def finish(self) -> None:
        self._file.write(self.closing)


class LorehltFrames(_JsonArray):
    """The 2018 and 2019 schema. It requires every field, so a null one takes a default."""

    def items(self, batch: MessageBatch, predictions: Predictions) -> Iterator[dict]:
        header = batch.origin.header
        segments = (
            texts_of(batch.columns[header.index(SEGMENTS)])
            if SEGMENTS in header
            else [""] * len(batch)
        )
        for id, listing, frames in zip(batch.ids, segments, predictions.frames, strict=True):
            for frame in frames:
                is_issue = describe(frame.type).kind == "issue"
                status = frame.status or "current"
                resolution = "sufficient" if frame.relief == "sufficient" else "insufficient"
                yield {
                    "DocumentID": id,
                    "Type": frame.type,
                    "Place_KB_ID": frame.place.id if frame.place else "",
                    "Status": "not_current" if is_issue and status != "current" else status,
                    "Confidence": frame.score,
                    "Justification_ID": segment_at(
                        listing, frame.evidence[0].start if frame.evidence else 0
                    ),
                    "Urgent": bool(frame.urgent),
                    **({} if is_issue else {"Resolution": resolution}),
                    "SEC": [],
                }


class MapFeatures(_JsonArray):
    """A feature for each frame. Maps get shared, so it quotes nothing from the message."""

    opening, closing = b'{"type":"FeatureCollection","features":[', b"\n]}\n"

    def items(self, batch: MessageBatch, predictions: Predictions) -> Iterator[dict]:
        rows = zip(
            batch.ids, batch.dates, rounded(predictions.priority), predictions.frames, strict=True
        )
        for id, date, priority, frames in rows:
            for frame in frames:
                place = frame.place
                yield {
                    "type": "Feature",
                    "geometry": _point(frame),
                    "properties": {
                        "id": id,
                        "type": frame.type,
                        "score": frame.score,
                        "priority": priority,
                        "status": frame.status,
                        "urgent": frame.urgent,
                        "relief": frame.relief,
                        "place": place and place.name,
                        "place_id": place and place.id,
                        "date": date,
                    },
                }


def _point(frame: Frame) -> dict | None:
    place = frame.place
    if place is None or place.latitude is None or place.longitude is None:
        return None
    return {"type": "Point", "coordinates": [place.longitude, place.latitude]}


class PlaceCounts:
    """How many messages report each type in each place, with HXL tags."""

    def __init__(self, path: Path, type_names: Sequence[str]) -> None:
        self._path = path
        self._order = {name: position for position, name in enumerate(type_names)}
        self._messages: Counter[tuple] = Counter()
        self._urgent: Counter[tuple] = Counter()

    def write(self, batch: MessageBatch, predictions: Predictions) -> None:
        for frames in predictions.frames:
            if frames:
                self._messages.update(set(map(_place_and_type, frames)))
                self._urgent.update({_place_and_type(frame) for frame in frames if frame.urgent})

    def finish(self) -> None:
        keys = sorted(self._messages, key=lambda key: (not key[0], key[:2], self._order[key[-1]]))
        rows = [(*key, self._messages[key], self._urgent[key]) for key in keys]
        headings = [list(_COUNT_COLUMNS), list(_COUNT_COLUMNS.values())]
        write_delimited(self._path, headings, [transposed(rows)])


def _place_and_type(frame: Frame) -> tuple:
    if place := frame.place:
        return place.name, place.id, place.latitude, place.longitude, frame.type
    return "", "", None, None, frame.type
