"""Putting a speaker's answer in place of the model's."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sfdetect.files import file_version
from sfdetect.model.card import Card
from sfdetect.model.frames import priorities
from sfdetect.project import Project
from sfdetect.records import Frame, Predictions
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.records import Verdict, text_key
from sfdetect.speaker.source import as_source


class WithAnswers:
    """An amendment. It notices answers that arrive while the model is open."""

    def __init__(self, project: Project) -> None:
        self._store = AnswerStore(project)
        self._cached: tuple[object, dict[str, Verdict]] = (None, {})

    def __call__(self, predictions: Predictions) -> Predictions:
        verdicts = self._verdicts()
        keys = map(text_key, predictions.texts) if verdicts else ()
        found = {row: verdicts[key] for row, key in enumerate(keys) if key in verdicts}
        if not found:
            return predictions
        labels = as_source(list(found.values()), predictions.type_names).labels
        return _amended(predictions, np.array(list(found)), labels)

    def _verdicts(self) -> dict[str, Verdict]:
        if not self._store.path.exists():
            return {}
        if self._cached[0] != (version := file_version(self._store.path)):
            self._cached = version, self._store.verdicts()
        return self._cached[1]


def _amended(before: Predictions, rows: NDArray, labels: NDArray[np.float32]) -> Predictions:
    known = ~np.isnan(labels)
    scores, chosen, priority = before.scores.copy(), before.chosen.copy(), before.priority.copy()
    scores[rows] = np.where(known, labels, scores[rows])
    chosen[rows] = np.where(known, labels == 1, chosen[rows])
    answered = before.answered.copy()
    # After a bare no or a tie, the model may still give a type that no person has vouched for.
    answered[rows] = known.any(axis=1) & ~(chosen[rows] & ~known).any(axis=1)

    # Urgency is not asked about, so the part of the priority that the types do not explain stays.
    types_only = Card("", before.type_names, (), False, "threshold", (), ())
    was_safe, is_safe = (1 - priorities(s[rows], types_only) for s in (before.scores, scores))
    otherwise_safe = ((1 - priority[rows] + 1e-6) / (was_safe + 1e-6)).clip(max=1)
    priority[rows] = 1 - is_safe * otherwise_safe

    def explain(amended: Predictions) -> list[tuple[Frame, ...]]:
        explained = before.explain(amended)
        for row, own in zip(rows, labels, strict=True):
            for frame in explained[row]:
                if own[column := before.type_names.index(frame.type)] == 1:
                    frame.score = 1.0
                    # The model's best words for a type that it did not give explain nothing.
                    frame.evidence = frame.evidence if before.chosen[row, column] else ()
        return explained

    return replace(
        before,
        scores=scores,
        chosen=chosen,
        priority=priority,
        unread=before.unread & ~(answered | chosen.any(axis=1)),
        answered=answered,
        explain=explain,
    )
