"""Setting a trained model's thresholds and cascade from a speaker's answers, and measuring it.

The network has learnt the chosen answers, so only the random sample can judge its scores. The
teachers have seen no answer, so all of them can judge the teachers'.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from sfdetect.model.aggregation import choose_types, log_odds, sigmoid
from sfdetect.model.card import Card, Cascade
from sfdetect.model.cnn import Cnn
from sfdetect.project import Project
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.estimate import estimate
from sfdetect.speaker.source import as_source
from sfdetect.teachers.calibration import with_margins
from sfdetect.teachers.cascade import consult
from sfdetect.teachers.lesson import Lesson

Scores = NDArray[np.float32]

_FOLDS = 5
# Giving a type pays in F1 where its chance is over half of the F1, which is about 0.6.
_WORTH_GIVING = float(log_odds((0.3,))[0])
_USUAL_SLOPE, _SLOPE_SPREAD = 0.7, 0.4
# How far, in log-odds, a cut is expected to be from the one that was set without labels.
_TEACHERS_SPREAD, _SHARED_SPREAD, _OWN_SPREAD = 1.5, 0.3, 0.3
# The part of the teachers' error on a type that stays in the network which they taught.
_INHERITED = 0.25
_ANSWERS_TO_RIVAL_TEACHERS = 80
_WEIGHTS, _WEIGHT_SPREAD = np.linspace(0, 0.8, 17), 0.1


@dataclass(frozen=True)
class _Answered:
    """A row for each answered message, and a column for each type."""

    labels: Scores
    own: Scores
    teachers: Scores
    random: NDArray[np.bool_]


def calibrate(project: Project, model: Cnn, lesson: Lesson | None) -> Cnn:
    """A model with a cascade needs the `lesson` that its teachers gave."""
    card, types = model.card, len(model.card.type_names)
    verdicts = list(AnswerStore(project).verdicts().values())
    source = as_source(verdicts, card.type_names)
    logits, known = model.outputs(source.texts)
    own = teachers = logits[:, :types]
    if lesson:
        teachers_alone = Cascade(lesson.teachers, np.inf, 1, (0,) * types)
        teachers = consult(teachers_alone, card.thresholds, source.texts, own, lesson.ask)
        typical = model.outputs(lesson.passages).logits[:, :types]
    random = np.array([verdict.random for verdict in verdicts])
    complete = np.array([verdict.complete for verdict in verdicts])

    def fitted(left_out: Sequence[int]) -> Card:
        # Bare noes tell of false alarms and never of misses, so they would only raise thresholds.
        rows = np.setdiff1d(np.flatnonzero(complete), left_out)
        new = _fit(card, _Answered(source.labels[rows], own[rows], teachers[rows], random[rows]))
        if lesson and new.cascade:
            return replace(new, cascade=with_margins(new.cascade, new.thresholds, lesson, typical))
        return new

    def chosen_by(card: Card, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
        logits = own[rows]
        if lesson and card.cascade:
            texts = source.select(rows).texts
            logits = consult(card.cascade, card.thresholds, texts, logits, lesson.ask)
        return choose_types(sigmoid(logits), card)

    # Each answer is judged by thresholds that were set without it.
    sample, chosen = np.flatnonzero(random), np.zeros(own.shape, np.bool_)
    for fold in filter(len, (sample[start::_FOLDS] for start in range(_FOLDS))):
        chosen[fold] = chosen_by(fitted(fold.tolist()), fold)
    chosen &= (known > 0)[:, None]
    measured = estimate(chosen[sample], source.labels[sample], complete[sample])
    training = card.training | ({"estimate": measured} if measured else {})
    return replace(model, card=replace(fitted([]), training=training))


def _fit(card: Card, answered: _Answered) -> Card:
    cuts, cascade = log_odds(card.thresholds).astype(np.float64), card.cascade
    if cascade:
        teachers_cuts = cuts - cascade.shifts
        errors = _moves(answered.teachers - teachers_cuts, answered.labels, _TEACHERS_SPREAD)
        teachers_cuts, cuts = teachers_cuts + errors, cuts + _INHERITED * errors
    own, labels = answered.own[answered.random], answered.labels[answered.random]
    cuts += _move(own - cuts, labels, _SHARED_SPREAD)[0]
    cuts += _moves(own - cuts, labels, _OWN_SPREAD)
    if cascade:
        learnt = (~answered.random).sum()
        likely = cascade.weight / np.sqrt(1 + learnt / _ANSWERS_TO_RIVAL_TEACHERS)
        theirs = answered.teachers[answered.random] - teachers_cuts
        weight = _teachers_weight(own - cuts, theirs, labels, likely)
        cascade = replace(cascade, weight=weight, shifts=tuple((cuts - teachers_cuts).tolist()))
    return replace(card, thresholds=tuple(sigmoid(cuts).tolist()), cascade=cascade)


def _teachers_weight(own: NDArray, theirs: NDArray, labels: Scores, likely: float) -> float:
    def cost(weight: float) -> float:
        misfit = _move(own + weight * (theirs - own), labels, _SHARED_SPREAD)[1]
        return misfit + ((weight - likely) / _WEIGHT_SPREAD) ** 2 / 2

    return round(float(min(_WEIGHTS, key=cost)), 2)


def _moves(margins: NDArray, labels: Scores, spread: float) -> NDArray[np.float64]:
    return np.array([_move(*own, spread)[0] for own in zip(margins.T, labels.T, strict=True)])


def _move(margins: NDArray, labels: Scores, spread: float) -> tuple[float, float]:
    """How far to move a cut to where a type becomes worth giving, and the misfit that remains.

    `margins` are log-odds less the cut. A logistic curve goes through the labels, under normal
    priors that keep a few answers from moving the cut far.
    """
    known = ~np.isnan(labels)
    margins, labels = margins[known].astype(np.float64), labels[known]

    def misfit(unknowns: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        slope = _USUAL_SLOPE * np.exp(_SLOPE_SPREAD * unknowns[1])
        rise = slope * (margins - spread * unknowns[0])
        odds = _WORTH_GIVING + rise
        loss = (np.logaddexp(0, odds) - labels * odds).sum() + unknowns @ unknowns / 2
        errors = expit(odds) - labels
        return loss, unknowns + np.array(
            [-slope * spread * errors.sum(), _SLOPE_SPREAD * errors @ rise]
        )

    best = minimize(misfit, np.zeros(2), jac=True, method="L-BFGS-B", bounds=[(-4, 4)] * 2)
    return spread * float(best.x[0]), float(best.fun)
