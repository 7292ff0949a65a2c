"""Which messages a project has tagged, kept as hashes, so that `predict --new` can skip them."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from sfdetect.files import replacing
from sfdetect.formats.batches import MessageBatch
from sfdetect.project import Project
from sfdetect.project.layout import INTERNAL

logger = logging.getLogger(__name__)

_FOLDER = f"{INTERNAL}/tagged"
_HASH = np.dtype("<u8")


def _keys(batch: MessageBatch) -> NDArray[np.uint64]:
    """Two hashes for each message: of what names it, and of that together with its text."""

    def hashes(values: list[str]) -> NDArray[np.uint64]:
        return np.fromiter(map(xxh3_64_intdigest, map(str.encode, values)), _HASH, len(values))

    texts = hashes(list(map(str.strip, batch.texts)))
    if batch.has_ids:
        names = hashes(batch.ids)
    elif batch.origin.date_column is None:
        names = texts
    else:  # The same plea sent again another day is a new message.
        names = texts + hashes([date or "" for date in batch.dates])
    return np.c_[names, names * np.uint64(3) + texts].astype(_HASH)


@contextmanager
def recording(project: Project) -> Iterator[Callable[[MessageBatch], None]]:
    """Give a function that notes a batch as tagged. The notes count only if the block succeeds."""
    path = project.path(_FOLDER, f"{secrets.token_hex(8)}.bin")
    with replacing(path) as partial, partial.open("wb") as file:
        yield lambda batch: file.writelines([_keys(batch).tobytes()])


class Tagged:
    """The messages that earlier runs have tagged."""

    def __init__(self, project: Project) -> None:
        runs = project.path(_FOLDER).glob("[0-9a-f]*.bin")
        self._hashes = np.concatenate([np.zeros(1, _HASH), *(np.fromfile(r, _HASH) for r in runs)])
        self._hashes.sort()

    def new_in(self, batch: MessageBatch) -> MessageBatch:
        keys = _keys(batch)
        nearest = np.searchsorted(self._hashes, keys).clip(max=len(self._hashes) - 1)
        name_seen, text_seen = (self._hashes[nearest] == keys).T
        if 2 * text_seen.sum() < name_seen.sum():
            logger.info("This file gives earlier ids to other texts, so those count as new.")
            name_seen = text_seen
        return batch.select(np.flatnonzero(~name_seen).tolist())
