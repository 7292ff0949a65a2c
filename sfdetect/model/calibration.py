"""Settling, without labels in the target language, how a trained network's scores are used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sfdetect.model.aggregation import doubts, log_odds, sigmoid
from sfdetect.model.card import Cascade
from sfdetect.model.cnn import Cnn
from sfdetect.model.frames import field_choices
from sfdetect.situations import FIELD_VALUES, field_column
from sfdetect.sources.distilled import Lesson
from sfdetect.sources.table import Source

_MOST_TEXTS = 50_000
_THRESHOLD = 0.4
_CUT_RANGE = (-2.0, 1.0)
_PRIOR_EXAMPLES = 30
_REFERRED_SHARE = 0.16
_WIDEST_MARGIN = 2.5
_TEACHERS_WEIGHT = 0.6
_SMALL_CORPUS, _SMALL_CORPUS_WEIGHT, _EVERY_TEXT = 3000, 0.8, 100.0
_FEWEST_FIELD_TESTS = 30


def on_unlabelled(model: Cnn, texts: Sequence[str]) -> Cnn:
    """Store each type's mean score and threshold, and how much of the text the lexicon knows."""
    types = len(model.card.type_names)
    logits, known = model.outputs(texts[:: 1 + len(texts) // _MOST_TEXTS])
    card = replace(
        model.card,
        means=tuple(sigmoid(logits[:, :types]).mean(axis=0).tolist()),
        thresholds=(_THRESHOLD,) * types,
        training=model.card.training | {"coverage": round(float(known.mean()), 3)},
    )
    return replace(model, card=card)


def with_useful_fields(model: Cnn, held_back: Source) -> Cnn:
    """Keep the frame fields that beat always guessing the commonest value."""
    measured = measure_fields(model, held_back)
    useful = tuple(field for field, (right, guess) in measured.items() if right > guess)
    training = model.card.training | {"fields": measured}
    return replace(model, card=replace(model.card, fields=useful, training=training))


def measure_fields(model: Cnn, labelled: Source) -> dict[str, tuple[float, float]]:
    """For each field, on the texts that have a type: the model's accuracy and a guess's."""
    columns, chances = model.card.columns, model.outputs(labelled.texts).logits
    typed = labelled.labels[:, : len(model.card.type_names)].any(axis=1)
    measured = {}
    for field, values in FIELD_VALUES.items():
        if (first := field_column(field, values[0])) not in columns:
            continue
        tested = typed & ~np.isnan(labelled.labels[:, columns.index(first)])
        if tested.sum() >= _FEWEST_FIELD_TESTS:
            truth = field_choices(labelled.labels[tested], columns, field)
            right = (field_choices(chances[tested], columns, field) == truth).mean()
            guess = np.bincount(truth).max() / len(truth)
            measured[field] = (round(float(right), 3), round(float(guess), 3))
    return measured


def with_teachers_rate(model: Cnn, lesson: Lesson, corpus_size: int) -> Cnn:
    """Give types as often as the teachers do, and refer a small share of texts to them."""
    types = len(model.card.type_names)
    own = model.outputs(lesson.passages).logits[:, :types]
    cut = _cut_for(own, lesson.rate)
    thresholds = (float(sigmoid(np.array(cut))),) * types
    margin = min(float(np.quantile(doubts(own, thresholds), _REFERRED_SHARE)), _WIDEST_MARGIN)
    shift = cut - _cut_for(lesson.logits[:, :types], lesson.rate)
    cascade = Cascade(lesson.teachers, margin, _TEACHERS_WEIGHT, (shift,) * types)
    if corpus_size < _SMALL_CORPUS:
        # The CNN has met too few words to know when it is unsure; the teachers were pretrained.
        cascade = replace(cascade, margin=_EVERY_TEXT, weight=_SMALL_CORPUS_WEIGHT)
    return replace(model, card=replace(model.card, thresholds=thresholds, cascade=cascade))


def _cut_for(logits: NDArray[np.float32], rate: float) -> float:
    """The log-odds that this share of `logits` exceed, trusted as far as there are examples."""
    matched = np.clip(np.quantile(logits, 1 - rate), *_CUT_RANGE)
    trust = rate * logits.size / (rate * logits.size + _PRIOR_EXAMPLES)
    return float(trust * matched + (1 - trust) * log_odds((_THRESHOLD,))[0])
