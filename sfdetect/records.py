"""What a model says about texts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, overload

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


class _Row:
    """Fetches its costly fields from its `Predictions` when they are first asked for."""

    __slots__ = ("_of", "_row")
    _of: "Predictions"
    _row: int

    if not TYPE_CHECKING:  # A type checker would take this to allow any attribute.

        def __getattr__(self, name: str) -> object:
            if name == "frames":
                self.frames = self._of.frames[self._row]
            elif name == "scores":
                own = rounded(self._of.scores[self._row])
                self.scores = dict(zip(self._of.type_names, own, strict=True))
            return object.__getattribute__(self, name)


@dataclass(slots=True)
class Prediction(_Row):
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

    def __reduce__(self) -> tuple:
        return Prediction, tuple(getattr(self, field.name) for field in fields(self))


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
        results = []
        for row, text, types, priority, unread, answered in zip(
            range(len(self))[index],
            self.texts[index],
            self.types[index],
            rounded(self.priority[index]),
            self.unread[index].tolist(),
            self.answered[index].tolist(),
            strict=True,
        ):
            one = object.__new__(Prediction)
            one._of, one._row = self, row  # type: ignore[misc]
            one.text, one.types = text, types
            one.priority, one.unread, one.answered = priority, unread, answered
            results.append(one)
        return results


def rounded(scores: NDArray[np.float32]) -> list:
    """Scores as the Python numbers that outputs show."""
    return scores.astype(np.float64).round(SCORE_DECIMALS).tolist()
