"""What a model says about texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

SCORE_DECIMALS = 4


@dataclass(slots=True)
class Evidence:
    """Words that led to a type. Offsets count characters of the original text, end exclusive."""

    start: int
    end: int
    text: str
    gloss: str | None


@dataclass(slots=True)
class Place:
    """A gazetteer entry, and the span of the text that names it."""

    id: str
    name: str
    start: int
    end: int
    text: str
    latitude: float | None
    longitude: float | None


@dataclass(slots=True)
class Frame:
    """One situation that a text reports. A field that the model cannot judge is None."""

    type: str
    score: float
    evidence: tuple[Evidence, ...] = ()
    status: str | None = None
    urgent: bool | None = None
    relief: str | None = None
    place: Place | None = None


@dataclass(slots=True)
class Prediction:
    """The result for one text."""

    text: str
    types: tuple[str, ...]
    scores: dict[str, float]
    priority: float
    unread: bool
    """Too few of the words are known to judge, so having no types does not mean "no need"."""
    frames: tuple[Frame, ...]
    answered: bool = False
    """The types are a person's answer, not the model's."""


@dataclass(repr=False, eq=False)
class Predictions(Sequence[Prediction]):
    """The results for many texts, as a sequence of `Prediction` and as arrays with a row each."""

    texts: Sequence[str]
    type_names: tuple[str, ...]
    scores: NDArray[np.float32]
    chosen: NDArray[np.bool_]
    priority: NDArray[np.float32]
    unread: NDArray[np.bool_]
    answered: NDArray[np.bool_]
    explain: Callable[["Predictions"], list[tuple[Frame, ...]]]
    """Works out `frames`, which cost more than types, the first time that they are asked for."""

    @cached_property
    def frames(self) -> list[tuple[Frame, ...]]:
        return self.explain(self)

    @cached_property
    def types(self) -> list[tuple[str, ...]]:
        """Each text's types, in the order of `type_names`."""
        packed = np.ascontiguousarray(np.packbits(self.chosen, axis=1))
        patterns = packed.view(f"V{packed.shape[1]}").ravel()
        _, examples, pattern_of = np.unique(patterns, return_index=True, return_inverse=True)
        named = [
            tuple(self.type_names[column] for column in np.flatnonzero(self.chosen[row]))
            for row in examples
        ]
        return [named[pattern] for pattern in pattern_of.tolist()]

    def __repr__(self) -> str:
        return f"<sfdetect.Predictions for {len(self):,} texts>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Predictions) and self[:] == other[:]

    def __getstate__(self) -> dict[str, object]:
        """The frames travel in place of the model that would work them out."""
        return vars(self) | {"frames": self.frames, "explain": None}

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Prediction]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Prediction: ...
    @overload
    def __getitem__(self, index: slice) -> list[Prediction]: ...
    def __getitem__(self, index: int | slice) -> Prediction | list[Prediction]:
        if not isinstance(index, slice):
            row = range(len(self))[index]
            return self[row : row + 1][0]
        scores = [
            dict(zip(self.type_names, row, strict=True)) for row in rounded(self.scores[index])
        ]
        columns = (
            self.texts[index],
            self.types[index],
            scores,
            rounded(self.priority[index]),
            self.unread[index].tolist(),
            self.frames[index],
            self.answered[index].tolist(),
        )
        return list(map(Prediction, *columns))


def rounded(scores: NDArray[np.float32]) -> list:
    """Scores as the Python numbers that outputs show."""
    return scores.astype(np.float64).round(SCORE_DECIMALS).tolist()
