"""Predictions as a table: the user's own columns, then ours."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import IO

from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.cells import Column, name_key
from sfdetect.formats.frame_cells import FRAME_COLUMNS, frame_columns
from sfdetect.formats.json_lines import spelled
from sfdetect.formats.writers import Plain, write_delimited, write_workbook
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
        types = list(map(cache(" ".join), predictions.types))
        own: dict[_Key, Column] = {}
        added = [batch.ids, types]
        if not self._compact:
            own = self._own_columns(batch)
            added = [batch.ids, batch.texts, types, *self._details(predictions)]
        pickler = pickle.Pickler(self._scratch, pickle.HIGHEST_PROTOCOL)
        pickler.dump((own, added))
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

    def _details(self, predictions: Predictions) -> list[Column]:
        numbers = [predictions.priority, *predictions.scores.T]
        flags = [predictions.unread.tolist(), predictions.answered.tolist()]
        if self._suffix in (".csv", ".tsv"):
            flags = [Plain(["true" if flag else "false" for flag in column]) for column in flags]
        return [numbers[0], flags[0], *frame_columns(predictions.frames), flags[1], *numbers[1:]]

    def finish(self) -> None:
        added = [name for name in self._added if not self._is_users_own(name)]
        headings = [[*self._own_names(added), *added]]
        if any(self._own.values()):
            headings.append([*self._own.values(), *map(_tag, added)])
        if self._suffix == ".parquet":
            from sfdetect.formats.parquet import write_parquet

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
        ours = set(map(name_key, added))
        taken = ours | {name_key(name) for name, _ in self._own}
        names = []
        for name, _ in self._own:
            if name_key(name) in ours:
                while name_key(name) in taken:
                    name += "_input"
                taken.add(name_key(name))
            names.append(name)
        return names

    def _read_back(self, wanted: list[str]) -> Iterator[list[Column]]:
        self._scratch.seek(0)
        for _ in range(self._blocks):
            own, added = pickle.load(self._scratch)
            missing = [None] * len(added[0])
            yield [own.get(key, missing) for key in self._own] + [
                column if isinstance(column, list) else self._numbers(column)
                for name, column in zip(self._added, added, strict=True)
                if name in wanted
            ]

    def _numbers(self, scores: Column) -> list:
        return Plain(spelled(scores, repr)) if self._suffix in (".csv", ".tsv") else rounded(scores)


def _tag(name: str) -> str:
    attribute = "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in name)
    return _TAGS.get(name, f"#meta+{attribute.lower()}")
