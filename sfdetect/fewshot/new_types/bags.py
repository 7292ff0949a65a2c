"""Texts as sets of words with vectors, which is all that learning a new type looks at."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.model.cnn import Cnn
from sfdetect.model.reading import Reader


class Bags(NamedTuple):
    members: list[NDArray[np.int32]]
    """Each text's distinct words, as positions in `words` and `vectors`."""
    words: list[str]
    vectors: NDArray[np.float32]


def read_bags(model: Cnn, texts: Sequence[str]) -> Bags:
    reading, new = Reader(model.lexicon).read(texts)
    bounds = pairwise(reading.sentence_starts[reading.text_starts])
    members = [np.unique(reading.words[start:end]) for start, end in bounds]
    return Bags(members, new.words.unpack(), new.matches.mix(model.arrays["vectors"]))
