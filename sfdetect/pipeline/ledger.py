"""Which messages a project has tagged, kept as hashes, so that `predict --new` can skip them.

Each run stores the hashes of its input, repeats included. Stored hashes must match for good, so a
formula here can be joined by another but never changed.
"""

import logging
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from sfdetect.files import replacing
from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.cells import texts_of
from sfdetect.formats.dates import is_ambiguous, is_in_words, iso_date
from sfdetect.project import Project
from sfdetect.project.layout import INTERNAL

logger = logging.getLogger(__name__)

_FOLDER = f"{INTERNAL}/tagged"
_HASH = np.dtype("<u8")
_NO_KEY = np.uint64(0)

Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]


def _hashes(values: Sequence[str]) -> Hashes:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, values)), _HASH, len(values))


class _Keys:
    """The ways to know a batch's messages again, each with a hash for every message."""

    def __init__(self, batch: MessageBatch) -> None:
        self._batch, self._origin = batch, batch.origin
        self._texts = _hashes(list(map(str.strip, batch.texts)))
        self.go_by_id = batch.has_ids and not batch.origin.has_serials

    def stored(self) -> Hashes:
        keys = [] if self.go_by_id else list(self.contents)
        if self._batch.has_ids:
            keys += [self.ids, self.ids_with_text]
        if self._origin.has_serials:
            keys.append(self.numbered_contents)
        return np.concatenate(keys).astype(_HASH, copy=False)

    @cached_property
    def ids(self) -> Hashes:
        if self._origin.has_serials:  # Without the name of the file or sheet.
            return _hashes(self._cells(self._origin.id_column))
        return _hashes(self._batch.ids)

    @property
    def ids_with_text(self) -> Hashes:
        return self.ids * np.uint64(3) + self._texts

    @cached_property
    def contents(self) -> list[Hashes]:
        """The same plea sent again another day is a new message.

        The date as written does not depend on other rows; the date as read survives respelling.
        """
        if self._origin.date_column is None:
            return [self._texts]
        written = self._texts * np.uint64(5) + _hashes(self._cells(self._origin.date_column))
        return [written, self._dated(self._batch.dates)]

    @property
    def numbered_contents(self) -> Hashes:
        """Says that this content has come with a serial."""
        return self.contents[0] * np.uint64(7)

    def other_readings(self) -> list[Hashes]:
        """How a run that stored only the date as read may have read it: not at all, or reversed."""
        if self._origin.date_column is None:
            return []
        cells = self._cells(self._origin.date_column)
        unsure = [
            not date or is_in_words(cell) or is_ambiguous(cell)
            for cell, date in zip(cells, self._batch.dates, strict=True)
        ]
        unread = ["" if date else cell for cell, date in zip(cells, self._batch.dates, strict=True)]
        return [
            self._dated(["" if is_unsure else None for is_unsure in unsure]),
            *(
                self._dated([iso_date(cell, day_first) if cell else None for cell in unread])
                for day_first in (True, False)
            ),
        ]

    def _dated(self, dates: Sequence[str | None]) -> Hashes:
        keys = self._texts + _hashes([date or "" for date in dates])
        return np.where([date is None for date in dates], _NO_KEY, keys)

    def _cells(self, column: int | None) -> list[str]:
        assert column is not None
        return list(map(str.strip, texts_of(self._batch.columns[column])))


@dataclass(kw_only=True)
class _Remainder(MessageBatch):
    """The new messages of a batch. All of the batch is stored, so that copies can be counted."""

    whole: Hashes


@contextmanager
def recording(project: Project) -> Iterator[Callable[[MessageBatch], None]]:
    """Give a function that notes a batch as tagged. The notes count only if the block succeeds."""
    path = project.path(_FOLDER, f"{secrets.token_hex(8)}.bin")
    with replacing(path) as partial, partial.open("wb") as file:

        def record(batch: MessageBatch) -> None:
            keys = batch.whole if isinstance(batch, _Remainder) else _Keys(batch).stored()
            file.write(keys.tobytes())

        yield record


class Tagged:
    """The messages that earlier runs have tagged. One instance serves one pass over an input."""

    def __init__(self, project: Project) -> None:
        runs = [
            np.unique(np.fromfile(run, _HASH), return_counts=True)
            for run in project.path(_FOLDER).glob("[0-9a-f]*.bin")
        ]
        self._hashes = np.unique(np.concatenate([[_NO_KEY], *(hashes for hashes, _ in runs)]))
        self._copies = np.zeros(len(self._hashes), np.int32)
        """The most copies that one run had: tagging a file twice does not double them."""
        for hashes, copies in runs:
            at = np.searchsorted(self._hashes, hashes)
            self._copies[at] = np.maximum(self._copies[at], copies)
        self._copies[0] = 0
        self._met: defaultdict[int, NDArray[np.int32]] = defaultdict(
            lambda: np.zeros_like(self._copies)
        )
        """For each kind of key, the copies that this pass has come to so far."""

    def new_in(self, batch: MessageBatch) -> MessageBatch:
        keys = _Keys(batch)
        if keys.go_by_id:
            seen = self._has(keys.ids if self._ids_hold(keys) else keys.ids_with_text)
            return batch.select(np.flatnonzero(~seen).tolist())
        places = [self._find(kind) for kind in (*keys.contents, *keys.other_readings())]
        seen = np.logical_or.reduce([self._count_off(*kind) for kind in enumerate(places)])
        if batch.origin.has_serials and self._ids_hold(keys):
            same_row = self._has(keys.ids_with_text) & np.any(places, axis=0)
            seen = same_row | (seen & ~self._has(keys.numbered_contents))
        new = batch.select(np.flatnonzero(~seen).tolist())
        return _Remainder(**vars(new), whole=keys.stored())

    def _find(self, keys: Hashes) -> NDArray[np.intp]:
        """Each key's place among the hashes; 0 if it is not there."""
        nearest = np.searchsorted(self._hashes, keys).clip(max=len(self._hashes) - 1)
        return np.where(self._hashes[nearest] == keys, nearest, 0)

    def _has(self, keys: Hashes) -> Mask:
        return self._find(keys) > 0

    def _ids_hold(self, keys: _Keys) -> bool:
        if 2 * self._has(keys.ids_with_text).sum() < self._has(keys.ids).sum():
            logger.info("This file gives earlier ids to other texts, so those count as new.")
            return False
        return True

    def _count_off(self, kind: int, places: NDArray[np.intp]) -> Mask:
        """Which messages are among as many copies as were tagged before."""
        order = np.argsort(places, kind="stable")
        earlier = np.empty_like(places)
        earlier[order] = np.arange(len(places)) - np.searchsorted(places[order], places[order])
        seen = self._met[kind][places] + earlier < self._copies[places]
        np.add.at(self._met[kind], places[seen], np.int32(1))
        return seen
