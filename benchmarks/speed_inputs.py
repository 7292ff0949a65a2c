"""Large inputs made from real text, in which no message repeats and new words keep arriving."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from sfdetect.files import replacing

MESSAGE_RUNS, ARTICLE_RUNS = 3, 90
_RUN_WORDS = (3, 9)
_MISSPELT = 0.02
_RUNS_AT_ONCE = 300_000


def spliced(path: Path, texts: Sequence[str], count: int, runs: int = MESSAGE_RUNS) -> Path:
    """A CSV of `count` texts. Each joins `runs` runs of consecutive words, some misspelt."""
    if not path.exists():
        schema = pa.schema({"id": pa.int64(), "text": pa.string()})
        with replacing(path) as partial, csv.CSVWriter(partial, schema) as writer:
            for columns in _blocks(" ".join(texts).split(), count, runs):
                writer.write(pa.table(columns, schema=schema))
    return path


def _blocks(words: list[str], count: int, runs: int) -> Iterator[list]:
    random = np.random.default_rng(0)
    stream, letters = pa.array(words), "".join(filter(str.isalpha, "".join(words)))
    for first in range(0, count, _RUNS_AT_ONCE // runs):
        size = min(_RUNS_AT_ONCE // runs, count - first)
        lengths = random.integers(*_RUN_WORDS, size * runs, endpoint=True)
        ends = np.r_[0, np.cumsum(lengths)]
        starts = random.integers(len(words) - _RUN_WORDS[1], size=len(lengths))
        picks = np.arange(ends[-1]) + np.repeat(starts - ends[:-1], lengths)

        wrong = np.flatnonzero(random.random(len(picks)) < _MISSPELT)
        places = random.integers(len(letters), size=(len(wrong), 2)).tolist()
        typed = [
            word[: at % len(word)] + letters[letter] + word[at % len(word) :]
            for word, (at, letter) in zip(
                stream.take(picks[wrong]).to_pylist(), places, strict=True
            )
        ]
        picks[wrong] = len(words) + np.arange(len(wrong))
        chosen = pa.concat_arrays([stream, pa.array(typed, pa.string())]).take(picks)
        joined = pc.binary_join(pa.ListArray.from_arrays(ends[::runs], chosen), " ")
        yield [np.arange(first, first + size) + 1, joined]
