import numpy as np
import pytest

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.xlingual.corpus import encode_corpus
from sfdetect.lexicon.xlingual.kernel import choose_translation
from sfdetect.lexicon.xlingual.retrieval import measure_retrieval
from sfdetect.lexicon.xlingual.training import Training, train_embeddings
from sfdetect.text import symbols

WORDS = 100
RANDOM = Training(start="random", dimensions=24, window=2, subsampling=1.0, epochs=8)
DICTIONARY = Dictionary((f"e{word}", f"t{word}") for word in range(WORDS))


def walks(prefix, seed, grammar=0):
    """Sentences of an invented language, in which each word has four possible successors."""
    successors = np.random.default_rng(grammar).integers(WORDS, size=(WORDS, 4))
    random = np.random.default_rng(seed)
    steps = [random.integers(WORDS, size=1500)]
    for _ in range(7):
        steps.append(successors[steps[-1], random.integers(4, size=1500)])
    return [[f"{prefix}{word}" for word in sentence] for sentence in np.array(steps).T]


@pytest.fixture(scope="module")
def corpus():
    return encode_corpus(walks("e", 1), walks("t", 2), DICTIONARY)


def cosine(space, left, right):
    return space.vectors[space.index[left]] @ space.vectors[space.index[right]]


def test_withheld_words_find_their_translations(corpus):
    found = measure_retrieval(corpus, DICTIONARY, RANDOM)
    assert found.withheld >= 15
    assert found.top_1 > 0.5
    assert found.top_5 > 0.8


def test_a_failed_alignment_shows():
    unrelated = encode_corpus(walks("e", 1), walks("t", 2, grammar=1), DICTIONARY)
    assert measure_retrieval(unrelated, DICTIONARY, RANDOM).top_1 < 0.2


def test_the_seed_decides_the_result(corpus):
    first, again, other = (
        train_embeddings(corpus, DICTIONARY, Training("random", 8, epochs=1, seed=seed)).vectors
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_context_chooses_the_sense():
    inputs = np.array([[1, 1], [9, 0], [0, 1]], np.float32)
    senses = np.array([1, 2], np.int32)
    chosen = [choose_translation(inputs, senses, context, 0) for context in np.eye(2, dtype="f")]
    assert chosen == [1, 2]


def test_a_word_needs_two_different_texts_or_an_entry():
    texts = ["Wilner Wilner la", "WILNER, wilner la!", "Yo la"]
    corpus = encode_corpus([], map(symbols, texts), Dictionary([("water", "dlo")]))
    assert corpus.keys == ["en:water", "target:la", "target:dlo"]


def test_the_english_start_places_rare_and_inflected_words():
    dictionary = Dictionary([("water", "bishaan"), ("tent", "dunkaana"), ("doctor", "hakiima")])
    target = map(symbols, ["bishaanii hin jiru", "bishaanii barbaanna"])
    english = map(symbols, ["we need a physician", "a physician came"])
    space = train_embeddings(encode_corpus(english, target, dictionary), dictionary, Training())
    assert cosine(space, "target:dunkaana", "en:tent") > 0.9
    assert cosine(space, "target:bishaanii", "en:water") > 0.9
    assert cosine(space, "target:hakiima", "en:physician") > 0.5
    assert cosine(space, "target:hakiima", "en:water") < 0.4
