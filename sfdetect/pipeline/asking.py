"""Asking a speaker about what the project's up-to-date model most needs to know."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.fewshot.new_types.stage import ensure_detectors
from sfdetect.fewshot.new_types.tagging import WithNewTypes
from sfdetect.model.aggregation import log_odds
from sfdetect.pipeline.current import current_model
from sfdetect.project import Project
from sfdetect.records import Predictions
from sfdetect.speaker.selection import Question, select_messages
from sfdetect.speaker.sheets import check_review_sheet, write_review_sheet
from sfdetect.speaker.word_choice import select_words
from sfdetect.speaker.word_sheets import check_word_sheet, write_word_sheet
from sfdetect.speaker.words import WordQuestion

logger = logging.getLogger(__name__)


class Suggester:
    """The CNN with its added types. The teachers would make a speaker wait."""

    def __init__(self, project: Project) -> None:
        self.cnn = current_model(project)
        self._added = WithNewTypes(self.cnn, ensure_detectors(project, self.cnn))

    def predict(self, texts: Sequence[str]) -> Predictions:
        return self._added(self.cnn.predict(texts))

    def margins(self, texts: Sequence[str]) -> NDArray[np.float32]:
        cuts = log_odds(self.cnn.card.thresholds)
        # An added type is chosen at log-odds of 0.
        return np.c_[
            self.cnn.outputs(texts).logits[:, : len(cuts)] - cuts, self._added.logits(texts)
        ]


def choose_messages(
    project: Project, n: int, *, strategy: str = "informative", seed: int = 0
) -> list[Question]:
    return select_messages(project, Suggester(project), n, strategy, seed)


def choose_words(project: Project, n: int) -> list[WordQuestion]:
    return select_words(project, current_model(project), n)


def export_review(
    project: Project, path: Path, n: int, *, strategy: str = "informative", seed: int = 0
) -> list[Question]:
    check_review_sheet(project, path)
    questions = choose_messages(project, n, strategy=strategy, seed=seed)
    if len(questions) < n:
        logger.info("Only %s distinct messages have no answer yet.", f"{len(questions):,}")
    write_review_sheet(project, path, questions)
    return questions


def export_words(project: Project, path: Path, n: int) -> list[WordQuestion]:
    check_word_sheet(project, path)
    questions = choose_words(project, n)
    write_word_sheet(project, path, questions)
    return questions
