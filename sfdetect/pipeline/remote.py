"""Tagging on a cluster. The workers get the model and the texts, and nothing else."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter

import numpy as np

from sfdetect.cluster import ROWS_PER_TASK, map_batches
from sfdetect.formats.batches import MessageBatch, rebatched
from sfdetect.model.cnn import Cnn
from sfdetect.pipeline.tagger import Predictor
from sfdetect.records import Frame, Predictions

Frames = list[tuple[Frame, ...]]


def predict_remotely(
    base: Predictor, batches: Iterable[MessageBatch], scheduler: str, with_frames: bool
) -> Iterator[tuple[MessageBatch, Predictions]]:
    job = _Job(base, with_frames)
    tasks = rebatched(batches, ROWS_PER_TASK)
    for batch, (fields, frames) in map_batches(job, tasks, scheduler, attrgetter("texts")):
        explain = partial(_explain, base, fields["chosen"], frames)
        yield batch, Predictions(texts=batch.texts, explain=explain, **fields)


class _Job:
    """What a worker does. Teachers are too large to send, so each worker opens its own."""

    def __init__(self, base: Predictor, with_frames: bool) -> None:
        self._base, self._with_frames = base, with_frames
        self._has_teachers = isinstance(base, Cnn) and base.second_opinion is not None
        if isinstance(base, Cnn):
            self._base = replace(base, second_opinion=None)

    @cached_property
    def _model(self) -> Predictor:
        if not (self._has_teachers and isinstance(self._base, Cnn)):
            return self._base
        from sfdetect.teachers.cascade import with_teachers

        return with_teachers(self._base)

    def __call__(self, texts: list[str]) -> tuple[dict, Frames]:
        predictions = self._model.predict(texts)
        fields = vars(predictions).copy()
        del fields["texts"], fields["explain"]
        return fields, predictions.frames if self._with_frames else []


def _explain(base: Predictor, chosen: np.ndarray, frames: Frames, amended: Predictions) -> Frames:
    """The workers' frames, except where a person's answer has since changed the types."""
    wanted = amended.chosen[:, : chosen.shape[1]]
    changed = np.flatnonzero((wanted != chosen).any(axis=1)).tolist()
    own = replace(base.predict([amended.texts[row] for row in changed]), chosen=wanted[changed])
    for row, redone in zip(changed, own.frames, strict=True):
        frames[row] = redone
    return frames
