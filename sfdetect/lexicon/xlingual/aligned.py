"""Using a file of aligned word vectors, such as XlingualEmb's, as a model's embeddings."""

from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import InputError
from sfdetect.formats.word2vec import WordVectors, read_word2vec
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.learning import Embeddings, shareable
from sfdetect.lexicon.lexicon import SENSE_SEPARATOR, Lexicon
from sfdetect.lexicon.spelling import rarity_among
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET, BilingualCorpus
from sfdetect.text import fold

_MOST_SENSES = 3
_MOST_READ = 200_000
_FEWEST_SHARE = 0.01


def join_aligned(corpus: BilingualCorpus, english_file: Path, target_file: Path) -> WordVectors:
    """Unit vectors for the corpus's words, from two files that already share one space."""
    found: dict[str, NDArray[np.float32]] = {}
    for prefix, file in ((ENGLISH, english_file), (TARGET, target_file)):
        given, before = read_word2vec(file, _MOST_READ), len(found)
        for word, vector in zip(given.words, given.vectors, strict=True):
            if (key := prefix + fold(word)) in corpus.index:
                found.setdefault(key, vector)
        if (count := len(found) - before) < _FEWEST_SHARE * len(corpus.vocabulary(prefix)):
            raise InputError(
                f"{file} has only {count} of the project's words. Give the English file first, "
                "then the one for the project's language."
            )
    if len({vector.shape for vector in found.values()}) > 1:
        raise InputError("The two files' vectors differ in size. Give files that share one space.")
    return WordVectors(list(found), unit_rows(np.array(list(found.values()))))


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
    if not (target and english):
        raise InputError(
            f"The embeddings need keys such as {ENGLISH}water and {TARGET}dlo, and lack one kind. "
            "Delete their file. For two files of your own, use `sfdetect embed --aligned`."
        )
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
