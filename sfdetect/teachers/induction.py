"""Translations that the multilingual encoder knows and the dictionary may lack."""

from collections.abc import Sequence

import numpy as np

from sfdetect.lexicon.english import unit_rows
from sfdetect.pretrained import embed_phrases

MOST_WORDS = 8000

_NEIGHBOURS = 10
# Above this margin, most of the guesses for listed words agree with the dictionary.
_CONVINCING = 0.3


def induce_pairs(
    encoder: str, english: Sequence[str], target: Sequence[str]
) -> list[tuple[str, str]]:
    """(English, target) pairs that are much closer to each other than to their other neighbours."""
    if min(len(english), len(target)) < 10 * _NEIGHBOURS:
        return []
    sides = np.split(embed_phrases(encoder, [*target, *english]), [len(target)])
    words, meanings = (unit_rows(side - side.mean(axis=0)) for side in sides)
    similarities = words @ meanings.T
    # Some words are close to everything; this is the correction known as CSLS.
    crowding = [
        np.partition(side, -_NEIGHBOURS)[:, -_NEIGHBOURS:].mean(axis=1)
        for side in (similarities, similarities.T)
    ]
    margins = 2 * similarities - crowding[0][:, None] - crowding[1]
    return [
        (english[best], word)
        for word, best, margin in zip(
            target, margins.argmax(axis=1), margins.max(axis=1), strict=True
        )
        if margin > _CONVINCING and english[best] != word
    ]
