"""Source A: a speaker's answers."""

from collections.abc import Sequence

import numpy as np

from sfdetect.model.source import Source
from sfdetect.project import Project
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.records import Verdict

# A few hundred answers must be able to overrule the teachers on thousands of passages.
_MOST_WEIGHT, _LEAST_WEIGHT = 50.0, 4.0
# A bare no also strikes the right types of a half-right suggestion, and never shows a miss. So the
# more of those there are, the less the answers count.
_BARE_NO_POWER = 3


def answers_source(project: Project, columns: Sequence[str]) -> Source:
    """The answers to train on. Those drawn at random are kept for measuring the model."""
    verdicts = AnswerStore(project).verdicts().values()
    return as_source([one for one in verdicts if one.labels and not one.random], columns)


def as_source(verdicts: Sequence[Verdict], columns: Sequence[str]) -> Source:
    labels = [[verdict.labels.get(column, np.nan) for column in columns] for verdict in verdicts]
    complete = sum(verdict.complete for verdict in verdicts) / max(len(verdicts), 1)
    return Source(
        "A",
        [verdict.message.text for verdict in verdicts],
        np.array(labels, np.float32).reshape(len(verdicts), len(columns)),
        english=False,
        weight=max(_MOST_WEIGHT * complete**_BARE_NO_POWER, _LEAST_WEIGHT),
    )
