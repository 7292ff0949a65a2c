"""What a speaker says about a message, and what several say together."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple


def text_key(text: str) -> str:
    """What stays of a message when it is exported again, with other line ends or spacing."""
    is_plain = text.isprintable() and "  " not in text  # Most are, and skip the slower way.
    return unicodedata.normalize("NFC", text.strip() if is_plain else " ".join(text.split()))


class Message(NamedTuple):
    id: str
    text: str


@dataclass(frozen=True)
class Answer:
    message: Message
    speaker: str
    suggested: tuple[str, ...]
    correct: bool
    types: tuple[str, ...] | None = None
    """The right types, if the speaker listed them. After a yes they add to the suggested ones."""
    offered: tuple[str, ...] = ()
    """The types that the speaker had to choose from. By default, all of the project's."""

    @property
    def complete(self) -> bool:
        """It is more than a bare no."""
        return self.correct or self.types is not None

    @property
    def labels(self) -> dict[str, bool]:
        """Whether the message has each type that this answer speaks of."""
        if not self.complete:
            return dict.fromkeys(self.suggested, False)
        present = (*(self.suggested if self.correct else ()), *(self.types or ()))
        return dict.fromkeys(self.offered, False) | dict.fromkeys(present, True)


class Verdict(NamedTuple):
    """What the speakers together say about a message."""

    message: Message
    labels: dict[str, bool]
    """By majority. A type on which they tie, or say nothing, is left out."""
    random: bool
    """The message was drawn at random, so it measures the model and does not train it."""
    complete: bool
    """Someone gave more than a bare no."""


class Recorded(NamedTuple):
    new: int = 0
    corrected: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        return f"{self.new:,} new, {self.corrected:,} corrected, {self.unchanged:,} already known"


def majority(answers: list[Answer]) -> dict[str, bool]:
    leads: dict[str, int] = {}
    for answer in answers:
        for name, present in answer.labels.items():
            leads[name] = leads.get(name, 0) + (1 if present else -1)
    return {name: lead > 0 for name, lead in leads.items() if lead}
