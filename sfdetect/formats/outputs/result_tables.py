"""Predictions as a table: the user's own columns, then ours."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import IO

import numpy as np

from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.cells import Column, name_key
from sfdetect.formats.outputs.frame_cells import FRAME_COLUMNS, frame_columns
from sfdetect.formats.outputs.score_text import spell_rows
from sfdetect.formats.writers.delimited import (
    DELIMITERS,
    Plain,
    delimited_lines,
    write_delimited,
)
from sfdetect.formats.writers.workbooks import write_workbook
from sfdetect.records import Predictions, rounded

SCORE_PREFIX = "score_"
_TAGS = {
    "id": "#meta+id",
    "text": "#description+message",
    "types": "#need+type+list",
    "priority": "#severity+priority",
    "place": "#loc+name+matched",
    "place_id": "#loc+code+matched",
    "latitude": "#geo+lat+matched",
    "longitude": "#geo+lon+matched",
}

_Key = tuple[str, int]
"""A user's column: its name, and how many of that name come before it."""


class ResultTable:
    """Holds rows in a scratch file until the end, as a later file or sheet may add columns."""

    def __init__(
        self, path: Path, scratch: IO[bytes], type_names: Sequence[str], compact: bool
    ) -> None:
        self._path, self._scratch, self._compact = path, scratch, compact
        self._suffix = path.suffix.lower()
        self._delimiter = DELIMITERS.get(self._suffix)
        self._own: dict[_Key, str] = {}
        """The user's columns, with their HXL tags."""
        self._standing_in: dict[str, set[_Key | None]] = {"id": set(), "text": set()}
        """Which of the user's columns held the ids, and the texts."""
        self._blocks = 0
        self._added = ["id", "types"]
        if not compact:
            scores = [SCORE_PREFIX + name for name in type_names]
            self._added = [
                "id",
                "text",
                "types",
                "priority",
                "unread",
                *FRAME_COLUMNS,
                "answered",
                *scores,
            ]

    def write(self, batch: MessageBatch, predictions: Predictions) -> None:
        if not len(batch):
            return
        own = {} if self._compact else self._own_columns(batch)
        # The texts are most of the data, so they are not stored twice.
        text_key = next((key for key, column in own.items() if column is batch.texts), None)
        texts = None if self._compact or text_key else batch.texts
        pickler = pickle.Pickler(self._scratch, pickle.HIGHEST_PROTOCOL)
        pickler.fast = True  # Nothing here is circular, and remembering each cell is slow.
        pickler.dump((own, batch.ids, texts, text_key, self._results(predictions)))
        self._blocks += 1

    def _own_columns(self, batch: MessageBatch) -> dict[_Key, Column]:
        origin = batch.origin
        seen: Counter[str] = Counter()
        keys = []
        for name, tag in zip(origin.header, origin.tags or [""] * len(origin.header), strict=True):
            key = (name, seen[name])
            seen[name] += 1
            keys.append(key)
            self._own[key] = self._own.get(key) or tag
        for name, column in (("id", origin.id_column), ("text", origin.text_column)):
            self._standing_in[name].add(None if column is None else keys[column])
        return dict(zip(keys, batch.columns, strict=True))

    def _results(self, predictions: Predictions) -> list[Column]:
        """The added columns from `types` on."""
        types = list(map(cache(" ".join), predictions.types))
        if self._compact:
            return [types]
        if self._delimiter:
            return [_result_lines(types, predictions, self._delimiter)]
        return [
            types,
            rounded(predictions.priority),
            predictions.unread.tolist(),
            *frame_columns(predictions.frames),
            predictions.answered.tolist(),
            *rounded(predictions.scores.T),
        ]

    def finish(self) -> None:
        added = [name for name in self._added if not self._is_users_own(name)]
        headings = [[*self._own_names(added), *added]]
        if any(self._own.values()):
            headings.append([*self._own.values(), *map(_tag, added)])
        if self._suffix == ".parquet":
            from sfdetect.formats.writers.parquet import write_parquet

            write_parquet(self._path, headings[0], lambda: self._read_back(added))
        elif self._suffix == ".xlsx":
            write_workbook(self._path, headings, self._read_back(added))
        else:
            write_delimited(
                self._path, headings, self._read_back(added), for_excel=not self._compact
            )

    def _is_users_own(self, name: str) -> bool:
        """Whether the input already has the ids, or the texts, under this very name."""
        keys = list(self._standing_in.get(name, ()))
        return len(keys) == 1 and keys[0] is not None and name_key(keys[0][0]) == name

    def _own_names(self, added: list[str]) -> list[str]:
        taken = {*added, *(name for name, _ in self._own)}
        names = []
        for name, _ in self._own:
            if name in added:
                while name in taken:
                    name += "_input"
                taken.add(name)
            names.append(name)
        return names

    def _read_back(self, added: list[str]) -> Iterator[list[Column]]:
        self._scratch.seek(0)
        for _ in range(self._blocks):
            own, ids, texts, text_key, results = pickle.load(self._scratch)
            yield [
                *(own.get(key, [None] * len(ids)) for key in self._own),
                *([ids] if "id" in added else []),
                *([texts or own[text_key]] if "text" in added else []),
                *results,
            ]


def _result_lines(types: list[str], predictions: Predictions, delimiter: str) -> Plain:
    """The same cells as text, without a Python object for each score or empty frame cell."""

    def numbers(scores: np.ndarray) -> Plain:
        prefixes = [b""] + [delimiter.encode()] * (scores.shape[1] - 1)
        return Plain(spell_rows(scores, prefixes).decode().splitlines())

    def flags(values: np.ndarray) -> Plain:
        return Plain(["true" if value else "false" for value in values.tolist()])

    framed = iter(delimited_lines(frame_columns(list(filter(None, predictions.frames))), delimiter))
    empty = delimiter * (len(FRAME_COLUMNS) - 1)
    columns = [
        types,
        numbers(predictions.priority[:, None]),
        flags(predictions.unread),
        Plain([next(framed) if frames else empty for frames in predictions.frames]),
        flags(predictions.answered),
        numbers(predictions.scores),
    ]
    return delimited_lines(columns, delimiter)


def _tag(name: str) -> str:
    attribute = "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in name)
    return _TAGS.get(name, f"#meta+{attribute.lower()}")
