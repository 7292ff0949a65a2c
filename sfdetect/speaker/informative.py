"""Ranking messages by how much their answers would teach."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sfdetect.text import symbols

# Each type counts as if it had this share of all the labels more, so that rare ones get turns.
_FLOOR = 0.01
# In log-odds of distance from the threshold: the cost of repeating a message, or of a long read.
_LIKENESS, _NEAR_COPY, _LENGTH = 0.5, 100.0, 0.5
_NEAR_COPY_FROM = 0.9
_QUICK_READ = 400
_CANDIDATES_FOR_EACH = 3


def wording(text: str) -> tuple[str, ...]:
    """What copies of a message share, whatever their case, accents, punctuation and numbers."""
    return tuple(word for word in symbols(text) if word and not word.isdigit())


def most_informative(
    texts: Sequence[str], margins: NDArray[np.float32], n: int, seen: Sequence[str]
) -> list[int]:
    """The types take turns, the common ones more often. Each takes the text nearest its threshold
    that is unlike those taken or `seen` before."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not (n := min(n, len(texts))):
        return []
    found = (margins > 0).sum(axis=0)
    shares = found / max(found.sum(), 1) + _FLOOR
    lengths = np.array([len(text) for text in texts])
    costs = np.abs(margins) + _LENGTH * np.log(np.maximum(lengths / _QUICK_READ, 1))[:, None]
    rows = np.unique(np.argsort(costs, axis=0, kind="stable")[: _CANDIDATES_FOR_EACH * n])
    costs = costs[rows]

    vectoriser = TfidfVectorizer(analyzer=wording, binary=True)
    vectors = vectoriser.fit_transform([*(texts[row] for row in rows), *seen])
    by_word = vectors[: len(rows)].T.tocsr()
    likeness = np.zeros(len(rows))

    def note(row: int) -> None:
        np.maximum(likeness, (vectors[row] @ by_word).toarray()[0], out=likeness)

    for row in range(len(rows), vectors.shape[0]):
        note(row)
    chosen, turns = [], np.zeros(len(shares))
    for _ in range(n):
        column = np.argmin((turns + 0.5) / shares)
        repeats = _LIKENESS * likeness + _NEAR_COPY * (likeness > _NEAR_COPY_FROM)
        best = int(np.argmin(costs[:, column] + repeats))
        chosen.append(int(rows[best]))
        turns[column] += 1
        costs[best] = np.inf
        note(best)
    return chosen
