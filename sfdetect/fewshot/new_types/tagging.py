"""Tagging with new types. A text has a type if one of its words is near the type's prototype."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.lexicon import Matches
from sfdetect.model.aggregation import sigmoid
from sfdetect.model.cnn import Cnn
from sfdetect.model.frames import quote_evidence
from sfdetect.model.reading import NewWords, Reader
from sfdetect.records import Frame, Predictions, rounded

Floats = NDArray[np.float32]

THRESHOLD = 0.5
"""The score at which every new type is chosen."""

_SLOPE = 12
_CUE_MARGIN = 0.2
_NO_WORDS = -1.0
_TEXTS_AT_ONCE = 20_000
_WORDS_AT_ONCE = 2048
_MOST_CHARACTERS = 4_000_000


class Space(NamedTuple):
    """Where words are compared."""

    origin: Floats
    """The NULL prototype: the mean direction of the unlabelled text's words."""
    metric: Floats
    """The weight of each dimension."""
    full_length: Floats
    """The length of a well-understood word's vector. A shorter one counts for less."""
    rivals: Floats
    """A prototype for each type that the network was trained on."""

    def place(self, vectors: Floats) -> Floats:
        belief = np.minimum(np.linalg.norm(vectors, axis=1, keepdims=True) / self.full_length, 1)
        return unit_rows((unit_rows(vectors) - self.origin) * self.metric) * belief

    def similarities(self, placed: Floats, prototype: Floats) -> Floats:
        """Each word's nearness to a prototype, less any lead that a rival has."""
        # A matrix product could round a word differently according to the words beside it.
        nearness = np.einsum("wd,pd->wp", placed, np.vstack([prototype, self.rivals]))
        return 2 * nearness[:, 0] - nearness.max(axis=1)


@dataclass(frozen=True)
class Detector:
    space: Space
    prototype: Floats
    least_similarity: float
    cues: tuple[str, ...]
    """Words that give the type whatever the dictionary makes of them."""
    inputs: str = ""
    """A fingerprint of what it was learnt from."""

    def margins(self, words: Sequence[str], vectors: Floats) -> Floats:
        """By how much each word passes the threshold."""
        similarities = self.space.similarities(self.space.place(vectors), self.prototype)
        margins = similarities - np.float32(self.least_similarity)
        is_cue = np.fromiter(map(set(self.cues).__contains__, words), np.bool_, len(words))
        return np.where(is_cue, np.maximum(margins, _CUE_MARGIN), margins)


class WithNewTypes:
    """An amendment. It only adds columns and frames, so the other types' results stay."""

    def __init__(self, model: Cnn, detectors: Mapping[str, Detector]) -> None:
        self._lexicon, self._vectors = model.lexicon, model.arrays["vectors"]
        self._detectors = detectors
        self._lock = threading.Lock()
        self._forget()

    def __call__(self, before: Predictions) -> Predictions:
        if not self._detectors:
            return before
        scores = sigmoid(self.logits(before.texts))
        chosen = scores >= THRESHOLD
        return replace(
            before,
            type_names=(*before.type_names, *self._detectors),
            scores=np.hstack([before.scores, scores]),
            chosen=np.hstack([before.chosen, chosen]),
            unread=before.unread & ~chosen.any(axis=1),
            explain=lambda amended: self._explain(before, amended),
        )

    def logits(self, texts: Sequence[str]) -> Floats:
        """Each text's log-odds for each new type."""
        margins = np.full((len(texts), len(self._detectors)), _NO_WORDS, np.float32)
        for first in range(0, len(texts), _TEXTS_AT_ONCE) if self._detectors else ():
            by_word, starts = self._read(texts[first : first + _TEXTS_AT_ONCE])
            worded = np.flatnonzero(np.diff(starts))
            margins[first + worded] = np.maximum.reduceat(by_word, starts[worded])
        return _SLOPE * margins

    def _explain(self, before: Predictions, amended: Predictions) -> list[tuple[Frame, ...]]:
        explained, others = before.explain(amended), len(before.type_names)
        rows, columns = np.nonzero(amended.chosen[:, others:])
        texts = [amended.texts[row] for row in rows.tolist()]
        by_word, starts = self._read(texts)
        positions = np.full((len(rows), 1), -1)
        for position, column, start, end in zip(
            positions, columns, starts, starts[1:], strict=False
        ):
            # A type that only a speaker gave has no word to show.
            if (margins := by_word[start:end, column]).max(initial=_NO_WORDS) >= 0:
                position[0] = margins.argmax()
        evidence = quote_evidence(texts, np.arange(len(rows)), positions, self._lexicon)
        scores = rounded(amended.scores[rows, others + columns])
        for row, column, score, quoted in zip(rows, columns, scores, evidence, strict=True):
            explained[row] += (Frame(amended.type_names[others + column], score, quoted),)
        return explained

    def _forget(self) -> None:
        self._reader = Reader(self._lexicon)
        self._margins = np.empty((0, len(self._detectors)), np.float32)

    def _read(self, texts: Sequence[str]) -> tuple[Floats, NDArray[np.int64]]:
        """Every word's margin for each type, and where each text's words start."""
        with self._lock:
            if self._reader.splitter.chunks.characters > _MOST_CHARACTERS:
                self._forget()
            try:
                reading, new = self._reader.read(texts)
                self._margins = np.concatenate([self._margins, *self._margins_of(new)])
            except BaseException:
                self._forget()  # An interrupted read leaves words that have no margins.
                raise
            return self._margins[reading.words], reading.sentence_starts[reading.text_starts]

    def _margins_of(self, new: NewWords) -> Iterator[Floats]:
        words, (rows, weights) = new.words.unpack(), new.matches
        for first in range(0, len(words), _WORDS_AT_ONCE):
            part = slice(first, first + _WORDS_AT_ONCE)
            vectors = Matches(rows[part], weights[part]).mix(self._vectors)
            yield np.column_stack(
                [one.margins(words[part], vectors) for one in self._detectors.values()]
            )
