"""XlingualEmb (Duong et al. 2016): one space for the words of two languages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sfdetect.formats.word2vec import WordVectors
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.xlingual.corpus import BilingualCorpus
from sfdetect.progress import track

# Epochs and first rate. At word2vec's own rate, a small corpus would undo the English start.
_SCHEDULES = {"english": (3, 0.003), "random": (10, 0.025)}
STARTS = tuple(_SCHEDULES)

# About the length that word2vec's vectors reach, so that logits start on the right scale.
_START_LENGTH = 4
_NOISE_TABLE = 2**20


@dataclass(frozen=True)
class Training:
    start: str = "english"
    dimensions: int = 200
    window: int = 5
    negatives: int = 10
    subsampling: float = 1e-3
    epochs: int = 0
    rate: float = 0.0
    """For this and `epochs`, 0 means what suits the start."""
    delta: float = 0.01
    seed: int = 1


def train_embeddings(
    corpus: BilingualCorpus, dictionary: Dictionary, training: Training
) -> WordVectors:
    """Unit vectors under the corpus's keys. A word about which nothing is known is left out."""
    from sfdetect.lexicon.xlingual.kernel import train_epoch

    usual_epochs, usual_rate = _SCHEDULES[training.start]
    epochs, rate = training.epochs or usual_epochs, training.rate or usual_rate
    random = np.random.default_rng(training.seed)
    inputs, outputs = _first_weights(corpus, dictionary, training, random)
    translations = _translations(corpus, dictionary)
    shares = corpus.counts / max(len(corpus.words), 1)
    rarity = training.subsampling / np.maximum(shares, 1e-12)
    kept_share = (np.sqrt(rarity) + rarity)[corpus.words]
    weights = np.cumsum(shares**0.75)
    noise = np.searchsorted(weights, (np.arange(_NOISE_TABLE) + 0.5) / _NOISE_TABLE * weights[-1])

    for epoch in track(range(epochs), "Training embeddings"):
        kept = random.random(len(corpus.words)) < kept_share
        ends = np.r_[0, kept.cumsum()][corpus.sentence_ends]
        spans = random.permutation(np.column_stack([np.r_[0, ends][:-1], ends]))
        done = (epoch + np.arange(len(spans)) / max(len(spans), 1)) / epochs
        train_epoch(
            inputs,
            outputs,
            corpus.words[kept],
            spans,
            translations.indices.astype(np.int32),
            translations.indptr.astype(np.int64),
            noise.astype(np.int32),
            training.window,
            training.negatives,
            training.delta,
            (rate * (1 - done)).astype(np.float32),
            random,
        )
    return _finished(outputs, corpus, translations)


def _first_weights(
    corpus: BilingualCorpus, dictionary: Dictionary, training: Training, random: np.random.Generator
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    shape = len(corpus.keys), training.dimensions
    inputs = (random.random(shape, np.float32) - 0.5) / training.dimensions
    if training.start == "random":
        return inputs, np.zeros(shape, np.float32)
    from sfdetect.lexicon.xlingual.start import english_start

    start = _START_LENGTH * english_start(corpus, dictionary, training.dimensions)
    return inputs + start, start


def _translations(corpus: BilingualCorpus, dictionary: Dictionary) -> csr_array:
    """Which word translates which, in both directions."""
    english, target = corpus.word_pairs(dictionary).T
    ends = np.r_[english, target], np.r_[target, english]
    return csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(len(corpus.keys),) * 2)


def _finished(
    outputs: NDArray[np.float32], corpus: BilingualCorpus, translations: csr_array
) -> WordVectors:
    # Negative sampling pushes all outputs one way, the further the commoner the word, so that
    # direction is projected out. Subtracting the mean would move words that never trained.
    common = unit_rows(outputs[corpus.counts > 0].sum(axis=0))
    vectors = unit_rows(outputs - np.outer(outputs @ common, common))
    untrained = ~vectors.any(axis=1)
    vectors[untrained] = unit_rows((translations @ vectors)[untrained])
    known = np.flatnonzero(vectors.any(axis=1))
    return WordVectors([corpus.keys[row] for row in known], vectors[known])
