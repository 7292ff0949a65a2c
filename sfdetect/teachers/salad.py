"""Making English read like a word-by-word gloss, so that a teacher learns to see through one."""

import numpy as np

from sfdetect.lexicon.english import english_vectors
from sfdetect.text import words

_CLEAN_SHARE = 0.35
_MOST_LOST = 0.35
_MOST_STRAY = 0.3
_SHUFFLE_REACH = 4.0
_COMMONEST_RANK, _RAREST_RANK = 30, 12_000


def as_gloss(text: str, random: np.random.Generator) -> str:
    """The text's words with some lost, some wrong ones added, and the order disturbed."""
    kept = words(text)
    if len(kept) < 2 or random.random() < _CLEAN_SHARE:
        return " ".join(kept)
    lost = random.random(len(kept)) < random.uniform(0, _MOST_LOST)
    kept = [word for word, gone in zip(kept, lost, strict=True) if not gone] or kept
    strays = random.binomial(len(kept), random.uniform(0, _MOST_STRAY))
    ranks = np.exp(random.uniform(np.log(_COMMONEST_RANK), np.log(_RAREST_RANK), strays))
    positions = np.r_[
        np.arange(len(kept)) + random.uniform(0, _SHUFFLE_REACH, len(kept)),
        random.uniform(0, len(kept) + _SHUFFLE_REACH, strays),
    ]
    mixed = kept + [english_vectors().words[int(rank)] for rank in ranks]
    return " ".join(mixed[index] for index in np.argsort(positions))
