"""Predictions as JSON Lines."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from sfdetect.records import SCORE_DECIMALS, Predictions

_Text = TypeVar("_Text", str, bytes)
_STEPS = 10**SCORE_DECIMALS
_LARGE_BATCH = 2_000


def json_rows(ids: Sequence[str], predictions: Predictions) -> list[dict]:
    """The rows that a JSON Lines output would hold."""
    return list(map(orjson.loads, full_lines(ids, predictions)))


def compact_lines(ids: Sequence[str], predictions: Predictions) -> list[bytes]:
    rows = zip(map(orjson.dumps, ids), _types(predictions), strict=True)
    return [b'{"id":%b,"types":%b}\n' % row for row in rows]


def full_lines(
    ids: Sequence[str], predictions: Predictions, dates: Sequence[str | None] = ()
) -> list[bytes]:
    """Filling in a template by column takes a third of the time of a dictionary for each row."""
    names = (orjson.dumps(name).replace(b"%", b"%%") for name in predictions.type_names)
    template = (
        b'{"id":%b,"text":%b,"types":%b,"scores":{'
        + b",".join(name + b":%b" for name in names)
        + b'},"priority":%b,"unread":%b,"frames":%b%b}\n'
    )
    extras = [
        b',"date":"%b"' % date.encode() if date else b"" for date in dates or [None] * len(ids)
    ]
    for row in np.flatnonzero(predictions.answered):
        extras[row] += b',"answered":true'
    rows = zip(
        map(orjson.dumps, ids),
        map(orjson.dumps, predictions.texts),
        _types(predictions),
        *(spelled(scores, orjson.dumps) for scores in predictions.scores.T),
        spelled(predictions.priority, orjson.dumps),
        [b"true" if unread else b"false" for unread in predictions.unread.tolist()],
        [
            orjson.dumps(frames, option=orjson.OPT_SERIALIZE_NUMPY) if frames else b"[]"
            for frames in predictions.frames
        ],
        extras,
        strict=True,
    )
    return list(map(template.__mod__, rows))


def _types(predictions: Predictions) -> Iterable[bytes]:
    return map(cache(orjson.dumps), predictions.types)


def spelled(scores: NDArray, spell: Callable[[float], _Text]) -> list[_Text]:
    """Rounded scores as text. They take few values, so a large batch looks them up."""
    steps = np.rint(scores.astype(np.float64) * _STEPS)
    if len(steps) >= _LARGE_BATCH and ((steps >= 0) & (steps <= _STEPS)).all():
        return _spellings(spell)[steps.astype(np.intp)].tolist()
    return list(map(spell, (steps / _STEPS).tolist()))


@cache
def _spellings(spell: Callable[[float], _Text]) -> NDArray[np.object_]:
    return np.array([spell(step / _STEPS) for step in range(_STEPS + 1)], dtype=object)
