"""What a model is, apart from its words and weights: the contents of `model.json`."""

from dataclasses import dataclass, field
from typing import Any

from sfdetect.situations import types_among


@dataclass(frozen=True)
class Opinion:
    """A teacher that the cascade consults."""

    encoder: str
    gloss: bool
    weights: str
    """The name of its fine-tuned weights in the cache."""
    share: float
    margin: float | None = None
    """If set, it is asked only while a type is still this close after the teachers before it."""


@dataclass(frozen=True)
class Cascade:
    opinions: tuple[Opinion, ...]
    margin: float
    """The teachers are asked when a type's log-odds are this close to its threshold."""
    weight: float
    """How much they then count against the CNN, from 0 to 1."""
    shifts: tuple[float, ...]
    """Added to their log-odds for each type, to put them on the CNN's scale."""


@dataclass(frozen=True)
class Card:
    language: str
    columns: tuple[str, ...]
    widths: tuple[int, ...]
    softmax: bool
    aggregate: str
    thresholds: tuple[float, ...]
    means: tuple[float, ...]
    """Each type's mean score on the project's unlabelled text."""
    fields: tuple[str, ...] = ()
    """The frame fields that the model tells better than a guess would."""
    cascade: Cascade | None = None
    training: dict[str, Any] = field(default_factory=dict)

    @property
    def type_names(self) -> tuple[str, ...]:
        return types_among(self.columns)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Card":
        values = _with_tuples(values)
        if cascade := values["cascade"]:
            cascade["opinions"] = [Opinion(**opinion) for opinion in cascade["opinions"]]
            values["cascade"] = Cascade(**_with_tuples(cascade))
        return cls(**values)


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in values.items()}
