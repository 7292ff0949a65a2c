"""Checking an alignment on dictionary pairs that training did not see."""

from dataclasses import dataclass

import numpy as np

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET, BilingualCorpus
from sfdetect.lexicon.xlingual.training import Training, train_embeddings

# XlingualEmb's minimum count: rarer words cannot be placed by their contexts.
_LEAST_COUNT = 5
_MOST_WITHHELD = 200
_WITHHELD_SHARE = 0.2


@dataclass(frozen=True)
class Retrieval:
    withheld: int
    """Target words whose entries were kept from training."""
    candidates: int
    """English words that were searched."""
    top_1: float
    top_5: float
    """The share of withheld words with a translation among the five nearest candidates."""


def measure_retrieval(
    corpus: BilingualCorpus, dictionary: Dictionary, training: Training
) -> Retrieval:
    """Train without some target words' entries, then look for their translations."""
    english, target = (
        [
            word
            for word, row in corpus.vocabulary(side).items()
            if corpus.counts[row] >= _LEAST_COUNT
        ]
        for side in (ENGLISH, TARGET)
    )
    searched = set(english)
    answers = {
        word: right
        for word in target
        if (right := searched.intersection(dictionary.to_english.get(word, ())) - {word})
    }
    size = min(_MOST_WITHHELD, int(_WITHHELD_SHARE * len(answers)))
    if size == 0:
        return Retrieval(0, len(english), 0.0, 0.0)
    withheld = set(np.random.default_rng(training.seed).permutation(list(answers))[:size].tolist())
    rest = Dictionary(pair for pair in dictionary.pairs if pair[1] not in withheld)
    space = train_embeddings(corpus, rest, training)

    english = [word for word in english if ENGLISH + word in space.index]
    candidates = space.vectors[[space.index[ENGLISH + word] for word in english]]
    found = np.zeros((size, 5), np.bool_)
    for row, word in enumerate(withheld):
        if TARGET + word in space.index:
            nearest = np.argsort(-(candidates @ space.vectors[space.index[TARGET + word]]))[:5]
            found[row, : len(nearest)] = [english[column] in answers[word] for column in nearest]
    return Retrieval(size, len(english), float(found[:, 0].mean()), float(found.any(axis=1).mean()))
