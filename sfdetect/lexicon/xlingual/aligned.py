"""Using a file of aligned word vectors, such as XlingualEmb's, as a model's embeddings."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.learning import Embeddings, shareable
from sfdetect.lexicon.lexicon import SENSE_SEPARATOR, Lexicon
from sfdetect.lexicon.spelling import rarity_among
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET

_MOST_SENSES = 3


def aligned_embeddings(
    keys: list[str], vectors: NDArray[np.float32], dictionary: Dictionary, counts: Counter[str]
) -> Embeddings:
    """A word with no vector of its own borrows from the nearest spellings."""
    target = {
        key.removeprefix(TARGET): row for row, key in enumerate(keys) if key.startswith(TARGET)
    }
    english = {
        key.removeprefix(ENGLISH): row for row, key in enumerate(keys) if key.startswith(ENGLISH)
    }
    listed = [word for word in target if word in dictionary.to_english]
    # English words in a mixed inbox must not make its English messages look foreign.
    allowed = set(shareable(counts)).difference(listed, english)
    others = [word for word in target if word in allowed]
    glosses = {
        word: SENSE_SEPARATOR.join(dictionary.to_english.get(word, [])[:_MOST_SENSES])
        for word in listed + others
    }
    lexicon = Lexicon(glosses, {}, list(english), len(listed), rarity_among(list(target)))
    return Embeddings(lexicon, vectors[[*map(target.__getitem__, glosses), *english.values()]])
