"""Running a trained network without torch."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import UNDERSTOOD, Lexicon
from sfdetect.model import kernels
from sfdetect.model.reading import Reader, Reading
from sfdetect.text.chunks import Chunks, split_chunks
from sfdetect.threads import in_parts

_TABLE_BYTES = 280_000_000
_MOST_CHUNKS = 600_000
_MOST_CHARACTERS = 16_000_000
_MOST_GROWTH = 2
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
        self._scoring, self._scored = 0, threading.Condition()
        # Untouched pages cost nothing, so this is only as large as the words met.
        columns = arrays["taps"].shape[1]
        self.capacity = _TABLE_BYTES // (4 * columns)
        """How many words the table is meant to hold."""
        self._table = _aligned(self.capacity, columns)
        self._vectors, self._products, self._taps = _multiplied_ahead(arrays)
        self._subwords = _aligned_copy(arrays["subwords"])
        self._forget()

    def _forget(self) -> None:
        with self._scored:
            self._scored.wait_for(lambda: not self._scoring)
        self._reader = Reader(self._lexicon)
        self._tallies = np.empty((0, 2), np.bool_)

    def run(self, texts: Sequence[str]) -> Outputs:
        with self._reading(texts) as reading:
            return Outputs(self._score(reading)[0], kernels.known_shares(*reading, self._tallies))

    def evidence(self, texts: Sequence[str], chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each true cell of `chosen`, row by row: which of its text's words led to it.

        Words are counted from 0, the strongest first, and -1 fills the rest of a row.
        """
        rows, outputs = np.nonzero(chosen)
        picks = np.full((len(rows), kernels.MOST_EVIDENCE), -1, np.int64)
        with self._reading(texts) as reading:
            words, sentence_starts, text_starts = reading
            sentences = self._score(reading)[1][rows, outputs]
            network = (self._table, *self._filters)
            in_parts(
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

    @contextmanager
    def _reading(self, texts: Sequence[str]) -> Iterator[Reading]:
        """Its words keep their rows until the block ends. Other threads may add more meanwhile."""
        chunks = split_chunks(texts)
        with self._lock:
            reading = self._read(chunks)
            with self._scored:
                self._scoring += 1
        try:
            yield reading
        finally:
            with self._scored:
                self._scoring -= 1
                self._scored.notify()

    def _read(self, chunks: Chunks) -> Reading:
        held = self._reader.splitter.chunks
        if (
            len(self._tallies) > 0.8 * self.capacity
            or held.size > _MOST_CHUNKS
            or held.characters > _MOST_CHARACTERS
        ):
            self._forget()
        first = len(self._tallies)
        try:
            reading, (words, (rows, weights), grams) = self._reader.read(chunks)
            if first + len(rows) > len(self._table):
                larger = _aligned(first + len(rows), self._table.shape[1])
                larger[:first] = self._table[:first]
                self._table = larger
            table = self._table[first : first + len(rows)]
            fixed = self._vectors, self._products, self._subwords, self._taps
            in_parts(
                len(rows),
                lambda a, b: kernels.project_words(
                    rows[a:b], weights[a:b], grams.ids, grams.starts[a:], *fixed, table[a:b]
                ),
            )
            is_word = ~words.consist_of(str.isdigit)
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
        in_parts(
            len(logits),
            lambda a, b: kernels.score_texts(
                words, sentence_starts, text_starts[a:], *network, logits[a:b], best[a:b]
            ),
        )
        return logits, best


def _multiplied_ahead(arrays: Mapping[str, NDArray[np.float32]]) -> tuple[NDArray, ...]:
    """The lexicon's vectors, their products with the filters, and the filters still to apply.

    With the products at hand, a new word costs a tenth as much. A wide network's would take too
    much memory, so it keeps the vectors. Whichever of the two is not used has no columns.
    """
    vectors, taps = arrays["vectors"], _aligned_copy(arrays["taps"])
    nothing, width = np.empty((len(vectors), 0), np.float32), vectors.shape[1]
    if taps.shape[1] > _MOST_GROWTH * width:
        return vectors, nothing, taps
    products = _aligned(len(vectors), taps.shape[1])
    in_parts(len(vectors), lambda a, b: kernels.multiply(vectors[a:b], taps[:width], products[a:b]))
    return nothing, products, taps[width:]


def _aligned(rows: int, columns: int) -> NDArray[np.float32]:
    """An empty array that starts on a cache line, so that no wide load straddles two."""
    spare = np.empty(4 * rows * columns + _CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % _CACHE_LINE
    return spare[start : start - _CACHE_LINE].view(np.float32).reshape(rows, columns)


def _aligned_copy(array: NDArray[np.float32]) -> NDArray[np.float32]:
    copy = _aligned(*array.shape)
    copy[:] = array
    return copy
