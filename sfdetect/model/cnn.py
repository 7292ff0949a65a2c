"""A trained CNN, ready to tag."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.aggregation import choose_types, sigmoid
from sfdetect.model.card import Card
from sfdetect.model.engine import Engine, Outputs
from sfdetect.model.frames import build_frames, priorities, quote_evidence
from sfdetect.records import Frame, Predictions
from sfdetect.text.packed import lengths_of

READABLE_SHARE = 0.3
_CHARACTERS_AT_ONCE = 4_000_000
_CHARACTERS_PER_NEW_WORD = 20


class SecondOpinion(Protocol):
    def __call__(self, texts: Sequence[str], own: NDArray[np.float32]) -> NDArray[np.float32]:
        """Given texts and the CNN's log-odds for their types, better log-odds."""

    def load(self) -> None:
        """Load now what the first call that needs it would."""


@dataclass
class Cnn:
    card: Card
    lexicon: Lexicon
    arrays: Mapping[str, NDArray[np.float32]]
    second_opinion: SecondOpinion | None = None

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.lexicon, self.arrays, self.card.widths, self.card.softmax)

    def warm_up(self) -> None:
        """Do the work that would otherwise slow the first call, such as loading the loops."""
        self.outputs(["zqzq, zqzq"])

    def outputs(self, texts: Sequence[str]) -> Outputs:
        """The network's own log-odds for every column."""
        parts = [self._engine.run(texts[part]) for part in self._parts(texts)]
        return Outputs(*map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, texts: Iterable[str]) -> Predictions:
        texts = list(texts)
        logits, known = self.outputs(texts)
        types = slice(len(self.card.type_names))
        if self.second_opinion:
            logits[:, types] = self.second_opinion(texts, logits[:, types])
        chances = sigmoid(logits)
        chosen = choose_types(chances[:, types], self.card) & (known > 0)[:, None]
        return Predictions(
            texts=texts,
            type_names=self.card.type_names,
            scores=chances[:, types],
            chosen=chosen,
            priority=priorities(chances, self.card),
            unread=(known < READABLE_SHARE) & ~chosen.any(axis=1),
            answered=np.zeros(len(texts), np.bool_),
            explain=partial(self._explain, chances),
        )

    def _explain(
        self, chances: NDArray[np.float32], predictions: Predictions
    ) -> list[tuple[Frame, ...]]:
        chosen = predictions.chosen[:, : len(self.card.type_names)]
        typed = np.flatnonzero(chosen.any(axis=1))
        texts, cells = [predictions.texts[row] for row in typed.tolist()], chosen[typed]
        positions = [self._engine.evidence(texts[part], cells[part]) for part in self._parts(texts)]
        rows = np.nonzero(cells)[0]
        evidence = quote_evidence(texts, rows, np.concatenate(positions), self.lexicon)
        return build_frames(chances, chosen, evidence, self.card)

    def _parts(self, texts: Sequence[str]) -> Iterator[slice]:
        """At least one slice, each small enough to bound the engine's memory."""
        most = min(_CHARACTERS_AT_ONCE, _CHARACTERS_PER_NEW_WORD * self._engine.capacity)
        ends = np.cumsum(lengths_of(texts)) // most
        cuts = (np.flatnonzero(np.diff(ends)) + 1).tolist()
        return map(slice, [0, *cuts], [*cuts, len(texts)])
