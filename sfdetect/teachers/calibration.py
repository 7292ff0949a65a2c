"""Setting a model's thresholds and cascade from what its teachers say."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sfdetect.model.aggregation import doubts, log_odds, sigmoid
from sfdetect.model.calibration import PLAIN_THRESHOLD
from sfdetect.model.card import Cascade
from sfdetect.model.cnn import Cnn
from sfdetect.teachers.cascade import consult
from sfdetect.teachers.lesson import Lesson

_CUT_RANGE = (-2.0, 1.0)
_PRIOR_EXAMPLES = 30
# The shares of passages that reach the small teacher, and the one that costs eight times as much.
_FIRST_SHARE, _LATER_SHARE = 0.16, 0.08
_WIDEST_MARGIN = 2.5
_TEACHERS_WEIGHT = 0.6
_SMALL_CORPUS, _SMALL_CORPUS_WEIGHT, _EVERY_TEXT = 3000, 0.8, 100.0


def with_teachers_rate(model: Cnn, lesson: Lesson, corpus_size: int) -> Cnn:
    """Give types as often as the teachers do, and refer a small share of texts to them."""
    types = len(model.card.type_names)
    own = model.outputs(lesson.passages).logits[:, :types]
    cut = _cut_for(own, lesson.rate)
    thresholds = (float(sigmoid(np.array(cut))),) * types
    shift = cut - _cut_for(lesson.logits[:, :types], lesson.rate)
    cascade = Cascade(lesson.teachers, _WIDEST_MARGIN, _TEACHERS_WEIGHT, (shift,) * types)
    if corpus_size < _SMALL_CORPUS:
        # The CNN has met too few words to know when it is unsure; the teachers were pretrained.
        cascade = replace(cascade, margin=_EVERY_TEXT, weight=_SMALL_CORPUS_WEIGHT)
    cascade = with_margins(cascade, thresholds, lesson, own)
    return replace(model, card=replace(model.card, thresholds=thresholds, cascade=cascade))


def with_margins(
    cascade: Cascade, thresholds: tuple[float, ...], lesson: Lesson, own: NDArray[np.float32]
) -> Cascade:
    """Send each teacher its share of the passages, on which the CNN has its `own` log-odds."""
    if cascade.margin >= _EVERY_TEXT:
        return cascade
    first, *later = cascade.opinions
    margin = min(float(np.quantile(doubts(own, thresholds), _FIRST_SHARE)), _WIDEST_MARGIN)
    alone = replace(cascade, opinions=(first,), margin=margin)
    interim = consult(alone, thresholds, lesson.passages, own, lesson.ask, cut=lambda one: [one])
    left = np.sort(doubts(interim, thresholds)[doubts(own, thresholds) < margin])
    room = int(_LATER_SHARE * len(own))
    narrower = float(left[room]) if room < len(left) else None
    return replace(alone, opinions=(first, *(replace(one, margin=narrower) for one in later)))


def _cut_for(logits: NDArray[np.float32], rate: float) -> float:
    """The log-odds that this share of `logits` exceed, trusted as far as there are examples."""
    matched = np.clip(np.quantile(logits, 1 - rate), *_CUT_RANGE)
    trust = rate * logits.size / (rate * logits.size + _PRIOR_EXAMPLES)
    return float(trust * matched + (1 - trust) * log_odds((PLAIN_THRESHOLD,))[0])
