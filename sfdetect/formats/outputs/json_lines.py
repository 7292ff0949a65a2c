"""Predictions as JSON Lines, put together by column: a dictionary for each row is much slower."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import orjson

from sfdetect.formats.outputs.score_text import spell_rows
from sfdetect.records import Predictions

# orjson gives each result room to spare, so only this many are held at a time.
_ROWS_AT_ONCE = 2_000
_UNREAD = (b',"unread":false,"frames":', b',"unread":true,"frames":')


def json_rows(ids: Sequence[str], predictions: Predictions) -> list[dict]:
    """The rows that a JSON Lines output would hold."""
    return list(map(orjson.loads, b"".join(full_lines(ids, predictions)).splitlines()))


def compact_lines(ids: Sequence[str], predictions: Predictions) -> Iterable[bytes]:
    ending = cache(lambda types: b',"types":%b}\n' % orjson.dumps(types))
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        endings = list(map(ending, predictions.types[rows]))
        yield _interleaved(b'{"id":', list(map(orjson.dumps, ids[rows])), endings)


def full_lines(
    ids: Sequence[str], predictions: Predictions, dates: Sequence[str | None] = ()
) -> Iterable[bytes]:
    types = cache(lambda names: b',"types":%b,"scores":{' % orjson.dumps(names))
    keys = [b",%b:" % orjson.dumps(name) for name in predictions.type_names]
    keys = [keys[0][1:], *keys[1:], b'},"priority":']
    endings = [
        b',"date":"%b"}\n' % date.encode() if date else b"}\n"
        for date in dates or [None] * len(ids)
    ]
    for row in np.flatnonzero(predictions.answered):
        endings[row] = b',"answered":true' + endings[row]
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        numbers = np.column_stack((predictions.scores[rows], predictions.priority[rows]))
        yield _interleaved(
            b'{"id":',
            list(map(orjson.dumps, ids[rows])),
            b',"text":',
            list(map(orjson.dumps, predictions.texts[rows])),
            list(map(types, predictions.types[rows])),
            spell_rows(numbers, keys).split(b"\n")[:-1],
            [_UNREAD[unread] for unread in predictions.unread[rows].tolist()],
            [
                orjson.dumps(frames, option=orjson.OPT_SERIALIZE_NUMPY) if frames else b"[]"
                for frames in predictions.frames[rows]
            ],
            endings[rows],
        )


def _interleaved(*columns: bytes | list[bytes]) -> bytes:
    """Join columns row by row. A column given as bytes is the same in every row."""
    count = len(columns[-1])
    pieces = [b""] * (count * len(columns))
    for position, column in enumerate(columns):
        pieces[position :: len(columns)] = [column] * count if isinstance(column, bytes) else column
    return b"".join(pieces)
