"""Choosing the messages that are worth a speaker's time."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import InputError
from sfdetect.project import Project
from sfdetect.project.inputs import load_messages
from sfdetect.records import Predictions
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.informative import most_informative, wording
from sfdetect.speaker.records import Message, Verdict, text_key

STRATEGIES = ("informative", "random")
RANDOM_SHARE = 0.2
MOST_AT_ONCE = 10_000


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    suggested: tuple[str, ...]
    random: bool
    """Drawn at random to measure the model. The speaker need not know."""

    @property
    def message(self) -> Message:
        return Message(self.id, self.text)


class Judge(Protocol):
    """The model that the answers are to improve."""

    def predict(self, texts: Sequence[str]) -> Predictions: ...

    def margins(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """For each text and type, its log-odds less the threshold's."""


def select_messages(
    project: Project, judge: Judge, n: int, strategy: str = "informative", seed: int = 0
) -> list[Question]:
    """Up to `n` distinct messages that have no answer yet. Any first part is a good batch too.

    With either strategy, a share is set aside as a random sample of all the project's messages.
    """
    if strategy not in STRATEGIES:
        raise InputError(f"There is no strategy {strategy}. Use {' or '.join(STRATEGIES)}.")
    store = AnswerStore(project)
    verdicts, drawn_before = store.verdicts(), store.draws()
    messages = _distinct(load_messages(project), verdicts)
    open_keys = [key for key in messages if key not in verdicts]
    if (n := min(n, len(open_keys))) > MOST_AT_ONCE:
        raise InputError(f"A batch holds at most {MOST_AT_ONCE:,} messages. Ask for fewer.")

    waiting_first = sorted(_shuffled(list(messages), seed), key=lambda key: key not in drawn_before)
    drawn = _draw(waiting_first, verdicts, n)
    store.remember_draws(drawn)
    sample = [key for key in drawn if key not in verdicts]
    taken = set(sample)
    rest = [key for key in _shuffled(open_keys, f"rest {seed}") if key not in taken]
    # Choosing among earlier draws would bias the sample, so they only fill what is left.
    pool, spare = ([key for key in rest if (key in drawn_before) == was] for was in (False, True))
    if strategy == "informative":
        best = most_informative(pool, judge.margins(pool), n - len(sample), [*verdicts, *sample])
        pool = [pool[row] for row in best]
    keys = _spread(sample, (pool + spare)[: n - len(sample)])

    suggestions = judge.predict([messages[key].text for key in keys]).types
    return [
        Question(messages[key].id, messages[key].text, types, key in taken or key in drawn_before)
        for key, types in zip(keys, suggestions, strict=True)
    ]


def _distinct(
    messages: Sequence[tuple[str, str]], verdicts: Mapping[str, Verdict]
) -> dict[str, Message]:
    """By key: one message for each wording, the answered one if there is one."""
    by_key = {text_key(text): Message(id, text) for id, text in reversed(messages)}
    firsts: dict[tuple[str, ...], str] = {}
    for key in [*verdicts, *reversed(by_key)]:
        firsts.setdefault(wording(key), key)
    return {key: by_key[key] for words, key in firsts.items() if words and key in by_key}


def _shuffled(keys: Sequence[str], seed: object) -> list[str]:
    """By hash, so that new messages and new answers leave the order of the others alone."""
    return sorted(keys, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest())


def _draw(order: Sequence[str], verdicts: Mapping[str, Verdict], n: int) -> list[str]:
    """Bring the random sample up to its share.

    Answered messages are drawn too, and so leave training. Without them the sample would lack the
    hard messages that earlier batches took, and flatter the model.
    """
    sampled = {key for key, verdict in verdicts.items() if verdict.random}
    lacking = round(RANDOM_SHARE * (len(verdicts) + n)) - len(sampled)
    drawn: list[str] = []
    room = math.ceil(n / 2)
    for key in order:
        if len(drawn) >= lacking or not room:
            break
        if key not in sampled:
            drawn.append(key)
            room -= key not in verdicts
    return drawn


def _spread(sample: list[str], others: list[str]) -> list[str]:
    """Evenly mixed, so that a speaker who stops early has answered some of each."""
    places = [(np.arange(len(part)) + 0.5) / max(len(part), 1) for part in (sample, others)]
    joined = sample + others
    return [joined[row] for row in np.argsort(np.concatenate(places), kind="stable")]
