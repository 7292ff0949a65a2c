"""Source A: a speaker's answers."""

from collections.abc import Sequence

import numpy as np

from sfdetect.project import Project
from sfdetect.sources.table import Source
from sfdetect.speaker.answers import AnswerStore, Verdict

# A few hundred answers must be able to overrule the teachers on thousands of passages.
WEIGHT = 50.0


def answers_source(project: Project, columns: Sequence[str]) -> Source:
    """The answers to train on. Those drawn at random are kept for measuring the model."""
    verdicts = AnswerStore(project).verdicts().values()
    return as_source([one for one in verdicts if one.labels and not one.random], columns)


def as_source(verdicts: Sequence[Verdict], columns: Sequence[str]) -> Source:
    labels = [[verdict.labels.get(column, np.nan) for column in columns] for verdict in verdicts]
    return Source(
        "A",
        [verdict.message.text for verdict in verdicts],
        np.array(labels, np.float32).reshape(len(verdicts), len(columns)),
        english=False,
        weight=WEIGHT,
    )
