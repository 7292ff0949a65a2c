"""Running a trained network without torch."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import UNDERSTOOD, Lexicon
from sfdetect.model import kernels
from sfdetect.model.reading import Reader, Reading
from sfdetect.text.chunks import Chunks, split_chunks

_TABLE_BYTES = 280_000_000
_MOST_CHUNKS = 600_000
_MOST_CHARACTERS = 16_000_000
_FEWEST_FOR_A_THREAD = 400
_CACHE_LINE = 64


class Outputs(NamedTuple):
    logits: NDArray[np.float32]
    known: NDArray[np.float32]
    """The share of each text's words, numbers aside, that the lexicon knows."""


class Engine:
    """Remembers the words that it has met, up to a fixed amount of memory."""

    def __init__(
        self,
        lexicon: Lexicon,
        arrays: Mapping[str, NDArray[np.float32]],
        widths: Sequence[int],
        softmax: bool,
    ) -> None:
        self._lexicon, self._arrays, self._softmax = lexicon, arrays, softmax
        blocks = kernels.blocks_of(widths, len(arrays["filter_bias"]) // len(widths))
        self._filters = (blocks, arrays["filter_bias"], arrays["head"])
        self._lock = threading.Lock()
        # Untouched pages cost nothing, so this is only as large as the words met.
        columns = arrays["taps"].shape[1]
        self.capacity = _TABLE_BYTES // (4 * columns)
        """How many words the table is meant to hold."""
        self._table = _aligned(self.capacity, columns)
        self._taps = _aligned(*arrays["taps"].shape)
        self._taps[:] = arrays["taps"]
        self._forget()

    def _forget(self) -> None:
        self._reader = Reader(self._lexicon)
        self._tallies = np.empty((0, 2), np.bool_)

    def run(self, texts: Sequence[str]) -> Outputs:
        chunks = split_chunks(texts)
        with self._lock:
            reading = self._read(chunks)
            return Outputs(self._score(reading)[0], kernels.known_shares(*reading, self._tallies))

    def evidence(self, texts: Sequence[str], chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each true cell of `chosen`, row by row: which of its text's words led to it.

        Words are counted from 0, the strongest first, and -1 fills the rest of a row.
        """
        chunks = split_chunks(texts)
        rows, outputs = np.nonzero(chosen)
        picks = np.full((len(rows), kernels.MOST_EVIDENCE), -1, np.int64)
        with self._lock:
            words, sentence_starts, text_starts = reading = self._read(chunks)
            sentences = self._score(reading)[1][rows, outputs]
            network = (self._table, *self._filters)
            _in_parts(
                len(rows),
                lambda a, b: kernels.find_evidence(
                    words,
                    sentence_starts,
                    sentences[a:b],
                    outputs[a:b].copy(),
                    *network,
                    picks[a:b],
                ),
            )
        return np.maximum(picks - sentence_starts[text_starts[rows], None], -1)

    def _read(self, chunks: Chunks) -> Reading:
        if (
            len(self._tallies) > 0.8 * self.capacity
            or self._reader.chunks_held > _MOST_CHUNKS
            or self._reader.characters_held > _MOST_CHARACTERS
        ):
            self._forget()
        first = len(self._tallies)
        try:
            reading, ((rows, weights), grams) = self._reader.read(chunks)
            if first + len(rows) > len(self._table):
                larger = _aligned(first + len(rows), self._table.shape[1])
                larger[:first] = self._table[:first]
                self._table = larger
            table = self._table[first : first + len(rows)]
            fixed = self._arrays["vectors"], self._arrays["subwords"], self._taps
            _in_parts(
                len(rows),
                lambda a, b: kernels.project_words(
                    rows[a:b], weights[a:b], grams.ids, grams.starts[a:], *fixed, table[a:b]
                ),
            )
            is_word = ~np.fromiter(map(str.isdigit, self._reader.words[first:]), bool, len(rows))
            is_known = is_word & (weights.sum(axis=1) >= UNDERSTOOD)
            self._tallies = np.r_[self._tallies, np.c_[is_known, is_word]]
        except BaseException:
            self._forget()  # An interrupted read leaves words that have no row.
            raise
        return reading

    def _score(self, reading: Reading) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        words, sentence_starts, text_starts = reading
        shape = len(text_starts) - 1, len(self._arrays["head"]) - self._softmax
        logits, best = np.empty(shape, np.float32), np.empty(shape, np.int64)
        network = (self._table, *self._filters, self._arrays["head_bias"], self._softmax)
        _in_parts(
            len(logits),
            lambda a, b: kernels.score_texts(
                words, sentence_starts, text_starts[a:], *network, logits[a:b], best[a:b]
            ),
        )
        return logits, best


def _aligned(rows: int, columns: int) -> NDArray[np.float32]:
    """An empty array that starts on a cache line, so that no wide load straddles two."""
    spare = np.empty(4 * rows * columns + _CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % _CACHE_LINE
    return spare[start : start - _CACHE_LINE].view(np.float32).reshape(rows, columns)


def _in_parts(count: int, work: Callable[[int, int], None]) -> None:
    """Share the range up to `count` among the cores."""
    parts = min(os.cpu_count() or 1, count // _FEWEST_FOR_A_THREAD)
    if parts < 2:
        work(0, count)
        return
    with ThreadPoolExecutor(parts) as pool:
        bounds = pairwise(np.linspace(0, count, parts + 1, dtype=int))
        list(pool.map(lambda part: work(*part), bounds))
