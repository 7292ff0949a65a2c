"""Source D: the teachers' soft labels on the project's unlabelled text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.aggregation import sigmoid
from sfdetect.model.card import Opinion
from sfdetect.model.source import Source
from sfdetect.project import Project
from sfdetect.situations import types_among
from sfdetect.teachers.cache import ensure_teacher
from sfdetect.teachers.panel import Panel
from sfdetect.teachers.recipes import GLOSS, MULTILINGUAL
from sfdetect.teachers.stages import ask_teacher

MOST_PASSAGES = 20_000
_WEIGHT = 2.0
_SURE = 2.0
_MODEST_RATE = 0.27
"""Types for each passage."""


@dataclass(frozen=True)
class Lesson:
    """What the teachers say about the unlabelled passages."""

    teachers: tuple[Opinion, ...]
    passages: list[str]
    logits: NDArray[np.float32]
    """Their log-odds, averaged by their shares."""
    rate: float
    """How often a teacher gives a type to a passage.

    Averaging ranks better than either teacher, but pulls scores down wherever they disagree, and
    the CNN's are pulled down further. Thresholds are set to bring this rate back.
    """
    said: dict[str, dict[str, NDArray[np.float32]]]
    """By a teacher's weights and a passage, that teacher's log-odds."""
    panel: Panel

    def ask(self, teacher: Opinion, passages: Sequence[str]) -> NDArray[np.float32]:
        """A teacher is asked again only about what it has not seen."""
        known = self.said[teacher.weights]
        if new := sorted(set(passages).difference(known)):
            known.update(zip(new, self.panel.ask(teacher, new), strict=True))
        return np.array([known[passage] for passage in passages])

    def as_source(self) -> Source:
        return Source("D", self.passages, sigmoid(self.logits), english=False, weight=_WEIGHT)


def choose_teachers(corpus: Source, multilingual_share: float) -> tuple[Opinion, ...]:
    """The teachers worth asking, fine-tuned first if they are not in the cache."""
    shares = ((GLOSS, round(1 - multilingual_share, 2)), (MULTILINGUAL, multilingual_share))
    return tuple(
        Opinion(recipe.encoder, recipe.gloss, ensure_teacher(recipe, corpus).name, share)
        for recipe, share in shares
        if share > 0
    )


def teach(
    project: Project,
    teachers: tuple[Opinion, ...],
    lexicon: Lexicon,
    passages: list[str],
    columns: Sequence[str],
) -> Lesson:
    total, rate = np.zeros((len(passages), len(columns)), np.float32), 0.0
    panel, said = Panel(lexicon), {}
    for teacher in teachers:
        logits = ask_teacher(project, panel, teacher, passages, columns)
        said[teacher.weights] = dict(zip(passages, logits, strict=True))
        total += teacher.share * logits
        rate += teacher.share * _rate(logits[:, : len(types_among(columns))], teacher.gloss)
    return Lesson(teachers, passages, total, rate, said, panel)


def _rate(logits: NDArray[np.float32], from_gloss: bool) -> float:
    """Wrong senses cause most doubtful calls on a gloss, so those count only up to a point."""
    given, sure = float((logits > 0).mean()), float((logits > _SURE).mean())
    return min(given, max(sure, _MODEST_RATE / logits.shape[1])) if from_gloss else given
