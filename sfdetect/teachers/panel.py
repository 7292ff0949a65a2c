"""Getting the teachers' log-odds for passages."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.glossing import gloss_texts
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.card import Opinion
from sfdetect.teachers.cache import weights_path

if TYPE_CHECKING:
    from sfdetect.teachers.teacher import Teacher

Ask = Callable[[Opinion, Sequence[str]], NDArray[np.float32]]
"""Gives one teacher's log-odds for each passage and column."""


class Panel:
    """A teacher is loaded when it is first needed."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._loaded: dict[str, Teacher] = {}

    def teacher(self, opinion: Opinion) -> "Teacher":
        from sfdetect.teachers.teacher import load_teacher

        if (name := opinion.weights) not in self._loaded:
            self._loaded[name] = load_teacher(opinion.encoder, weights_path(name))
        return self._loaded[name]

    def as_read(self, opinion: Opinion, passages: Sequence[str]) -> list[str]:
        return gloss_texts(self._lexicon, passages) if opinion.gloss else list(passages)

    def ask(self, opinion: Opinion, passages: Sequence[str]) -> NDArray[np.float32]:
        rows = {passage: row for row, passage in enumerate(dict.fromkeys(passages))}
        logits = self.teacher(opinion).logits(self.as_read(opinion, list(rows)))
        return logits[[rows[passage] for passage in passages]]
