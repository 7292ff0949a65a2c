"""Settling, without labels in the target language, how a trained network's scores are used."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sfdetect.model.aggregation import sigmoid
from sfdetect.model.cnn import Cnn
from sfdetect.model.frames import field_choices
from sfdetect.model.source import Source
from sfdetect.situations import FIELD_VALUES, field_column

PLAIN_THRESHOLD = 0.4

_MOST_TEXTS = 50_000
_FEWEST_FIELD_TESTS = 30


def on_unlabelled(model: Cnn, texts: Sequence[str]) -> Cnn:
    """Store each type's mean score and threshold, and how much of the text the lexicon knows."""
    types = len(model.card.type_names)
    logits, known = model.outputs(texts[:: 1 + len(texts) // _MOST_TEXTS])
    card = replace(
        model.card,
        means=tuple(sigmoid(logits[:, :types]).mean(axis=0).tolist()),
        thresholds=(PLAIN_THRESHOLD,) * types,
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
    columns, logits = model.card.columns, model.outputs(labelled.texts).logits
    typed = labelled.labels[:, : len(model.card.type_names)].any(axis=1)
    measured = {}
    for field, values in FIELD_VALUES.items():
        if (first := field_column(field, values[0])) not in columns:
            continue
        tested = typed & ~np.isnan(labelled.labels[:, columns.index(first)])
        if tested.sum() >= _FEWEST_FIELD_TESTS:
            truth = field_choices(labelled.labels[tested], columns, field)
            right = (field_choices(logits[tested], columns, field) == truth).mean()
            guess = np.bincount(truth).max() / len(truth)
            measured[field] = (round(float(right), 3), round(float(guess), 3))
    return measured
