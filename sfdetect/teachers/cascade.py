"""Asking the teachers for a second opinion on the few texts where the CNN is unsure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import UnavailableError
from sfdetect.lexicon.glossing import gloss_texts
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.aggregation import doubts
from sfdetect.model.card import Opinion
from sfdetect.model.cnn import Cnn
from sfdetect.pretrained import local_copy
from sfdetect.teachers.cache import weights_path
from sfdetect.text.passages import passages

if TYPE_CHECKING:
    from sfdetect.teachers.teacher import Teacher


class Panel:
    """Teachers whose log-odds are averaged. They are loaded when first needed."""

    def __init__(self, opinions: Sequence[Opinion], lexicon: Lexicon) -> None:
        self._opinions, self._lexicon = opinions, lexicon

    @cached_property
    def _teachers(self) -> list["Teacher"]:
        from sfdetect.teachers.teacher import load_teacher

        return [load_teacher(one.encoder, weights_path(one.weights)) for one in self._opinions]

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """For each text and column, the log-odds of its best passage."""
        split = [list(passages(text)) or [""] for text in texts]
        read = [passage for own in split for passage in own]
        by_passage = np.sum(
            [
                one.share * teacher.logits(gloss_texts(self._lexicon, read) if one.gloss else read)
                for one, teacher in zip(self._opinions, self._teachers, strict=True)
            ],
            axis=0,
        )
        return np.maximum.reduceat(by_passage, np.cumsum([0, *map(len, split[:-1])]))


def with_teachers(cnn: Cnn) -> Cnn:
    """The CNN with its cascade. Missing teachers are an error, since the answers would change."""
    cascade = cnn.card.cascade
    if cascade is None:
        return cnn
    for opinion in cascade.opinions:
        if not (weights_path(opinion.weights).exists() and local_copy(opinion.encoder)):
            raise UnavailableError(
                f"This model consults a teacher, {opinion.encoder}, that is not on this machine. "
                "Run `sfdetect train` to restore it, or use the CNN alone with --model cnn."
            )
    panel = Panel(cascade.opinions, cnn.lexicon)

    def second_opinion(texts: Sequence[str], logits: NDArray[np.float32]) -> NDArray[np.float32]:
        unsure = np.flatnonzero(doubts(logits, cnn.card.thresholds) < cascade.margin)
        if len(unsure):
            theirs = panel.logits([texts[row] for row in unsure.tolist()])[:, : logits.shape[1]]
            logits[unsure] += cascade.weight * (theirs + cascade.shifts - logits[unsure])
        return logits

    return replace(cnn, second_opinion=second_opinion)
