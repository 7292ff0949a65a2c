import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import encode_english, english_vectors
from sfdetect.lexicon.glossing import gloss_texts, gloss_words
from sfdetect.lexicon.learning import LexiconParts, count_texts_with, learn_embeddings
from sfdetect.lexicon.spelling import SpellingIndex, grams_of, rarity_among

PAIRS = [
    ("water", "bishaan"),
    ("to eat", "nyaachuu"),
    ("hospital", "hospitaala"),
    ("government", "mootummaa"),
    ("earthquake", "kirkira lafaa"),
    ("land", "lafaa"),
    ("qabeenya", "qabeenya"),
    ("mana", "house"),
]


def learn(pairs=PAIRS, texts=(), parts=None, **speaker):
    counts = count_texts_with(texts)
    return learn_embeddings(Dictionary(pairs, **speaker), texts, counts, parts or LexiconParts())


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("bishaan nyaachuu", "water eat"),
        ("mootummaan hospitaalatti", "government hospital"),
        ("kirkira lafaa", "earthquake"),
        ("lafaa", "land"),
        ("qabeenya xqzwv bishaan", "water"),
        ("We need WATER now", "we need water now"),
    ],
)
def test_gloss(text, gloss):
    assert gloss_texts(learn().lexicon, [text]) == [gloss]


def test_a_pair_entered_backwards_is_turned_round():
    assert gloss_words(learn([("gurguraa", "seller"), ("manaa", "house")]).lexicon, ["manaa"]) == [
        "house"
    ]


def test_a_speaker_outranks_and_strikes_the_dictionary():
    pairs = [("so much", "tant"), ("aunt", "tant")]
    lexicon = learn(pairs, confirmed=[("tent", "tant")], struck=[("aunt", "tant")]).lexicon
    assert lexicon.glosses["tant"].startswith("tent")
    assert "aunt" not in lexicon.glosses["tant"]


def test_loanwords_are_recognised_in_any_script():
    texts = ["koleeraa ኮሌራ tokko", "koleeraa ኮሌራ lama"]
    assert gloss_words(learn(texts=texts).lexicon, ["koleeraa", "ኮሌራ"]) == ["cholera"] * 2
    without = learn(texts=texts, parts=LexiconParts(loanwords=False))
    assert gloss_words(without.lexicon, ["koleeraa"]) == [""]


def test_an_unlisted_word_takes_its_meaning_from_its_company():
    english, chance = english_vectors(), random.Random(0)
    topics = ["disease", "football", "music", "army", "money", "river", "school", "church"]
    near = np.argsort(-encode_english(topics) @ english.vectors.T)[:, :40]
    code = {row: "".join(chance.choices("bcdfgjklmqxz", k=7)) for row in near.ravel()}
    texts = [
        " ".join([code[row] for row in chance.sample(list(rows), 6)] + [f"vvw{'aeiouyhn'[topic]}"])
        for topic, rows in enumerate(near)
        for _ in range(80)
    ]
    lexicon, vectors = learn([(english.words[row], word) for row, word in code.items()], texts)
    guessed = lexicon.match([f"vvw{letter}" for letter in "aeiouyhn"]).mix(vectors)
    closest = (guessed @ encode_english(topics)[:, : vectors.shape[1]].T).argmax(axis=1)
    assert closest.tolist() == list(range(len(topics)))


@given(st.lists(st.text(max_size=60).filter(lambda word: "\n" not in word), max_size=8))
def test_a_words_grams_do_not_depend_on_its_neighbours(words):
    ids, starts = grams_of(words)
    together = [ids[starts[n] : starts[n + 1]].tolist() for n in range(len(words))]
    assert together == [grams_of([word]).ids.tolist() for word in words]


@given(st.lists(st.text("abcde", min_size=4, max_size=9), min_size=1, max_size=12))
def test_a_listed_spelling_matches_perfectly(words):
    _, similarities = SpellingIndex(words, rarity_among(words)).nearest(grams_of(words))
    assert similarities[:, 0] == pytest.approx(1, abs=1e-4)
    assert (np.diff(similarities) <= 0).all()
