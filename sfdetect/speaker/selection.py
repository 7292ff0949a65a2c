"""Choosing the messages that are worth a speaker's time."""

import hashlib
from dataclasses import dataclass

import numpy as np

from sfdetect.errors import InputError
from sfdetect.model.aggregation import doubts, log_odds
from sfdetect.model.storage import load_model
from sfdetect.pipeline.tagging import ensure_model
from sfdetect.project import Project
from sfdetect.project.inputs import load_messages
from sfdetect.project.layout import MODEL
from sfdetect.speaker.answers import AnswerStore, Message, text_key

STRATEGIES = ("informative", "random")
RANDOM_SHARE = 0.2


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


def choose_messages(
    project: Project, n: int, *, strategy: str = "informative", seed: int = 0
) -> list[Question]:
    """Up to `n` messages that have no answer yet. The model is trained first if there is none."""
    if strategy not in STRATEGIES:
        raise InputError(f"There is no strategy {strategy}. Use {' or '.join(STRATEGIES)}.")
    ensure_model(project)
    model, store = load_model(project.path(MODEL)), AnswerStore(project)
    answered = store.verdicts()
    distinct = {text_key(text): Message(id, text) for id, text in load_messages(project)}
    order = sorted(distinct, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest())
    pool = [distinct[key] for key in order if key not in answered]
    predictions = model.predict(message.text for message in pool)
    drawn = round(min(n, len(pool)) * RANDOM_SHARE)
    rest = np.arange(drawn, len(pool))
    if strategy == "informative":
        rest = rest[np.argsort(doubts(log_odds(predictions.scores[rest]), model.card.thresholds))]
    store.remember_draws(message.text for message in pool[:drawn])
    rows = sorted([*range(drawn), *rest[: n - drawn]], key=lambda row: pool[row].text[::-1])
    return [Question(*pool[row], predictions.types[row], bool(row < drawn)) for row in rows]
