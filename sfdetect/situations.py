"""The types that a model tells apart, and the other fields of a frame."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from sfdetect.resources import data_path

FIELD_VALUES = {
    "status": ("current", "past", "future"),
    "urgent": ("yes", "no"),
    "relief": ("insufficient", "sufficient", "unknown"),
}


@dataclass(frozen=True)
class SituationType:
    name: str
    title: str
    kind: str = "other"
    """`need`, `issue`, or `other` for a user's own type."""
    description: str = ""
    labels: tuple[str, ...] = ()
    """Plain English words for the type."""
    danger: bool = False


@cache
def builtin_types() -> dict[str, SituationType]:
    definitions = tomllib.loads(data_path("types.toml").read_text(encoding="utf-8"))
    return {
        name: SituationType(name, **{**fields, "labels": tuple(fields["labels"])})
        for name, fields in definitions.items()
    }


@cache
def describe(name: str) -> SituationType:
    """The built-in type of this name, or a user's own, described by the words of its name."""
    parts = name.replace("_", " ").replace("-", " ").split()
    own = SituationType(name, " ".join(parts).capitalize(), labels=tuple(parts))
    return builtin_types().get(name, own)


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Distinct names: the built-in ones in their usual order, then the others by alphabet."""
    wanted = set(names)
    builtin = [name for name in builtin_types() if name in wanted]
    return (*builtin, *sorted(wanted.difference(builtin)))


def field_column(field: str, value: str) -> str:
    """The name of the network's output for one value of a frame field."""
    return f"{field}={value}"


def types_among(columns: Iterable[str]) -> tuple[str, ...]:
    fields = {field_column(field, value) for field in FIELD_VALUES for value in FIELD_VALUES[field]}
    return tuple(column for column in columns if column not in fields)
