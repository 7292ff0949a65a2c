"""Starting vectors for both languages: English ones, carried through the dictionary."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import encode_english, unit_rows
from sfdetect.lexicon.spelling import SpellingIndex, grams_of, rarity_among
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET, BilingualCorpus

_LEAST_LIKENESS = 0.5


def english_start(
    corpus: BilingualCorpus, dictionary: Dictionary, dimensions: int
) -> NDArray[np.float32]:
    """A row for each word: at most of length 1, and zero where nothing is known."""
    english, target = corpus.vocabulary(ENGLISH), corpus.vocabulary(TARGET)
    senses = _senses(target, dictionary)
    phrases = list(dict.fromkeys([*english, *(sense for own in senses.values() for sense in own)]))
    encoded = unit_rows(encode_english(phrases)[:, :dimensions])
    row_of = {phrase: row for row, phrase in enumerate(phrases)}

    start = np.zeros((len(corpus.keys), dimensions), np.float32)
    start[list(english.values())] = encoded[: len(english)]
    for word, own in senses.items():
        start[target[word]] = encoded[[row_of[sense] for sense in own]].mean(axis=0)
    unlisted = [word for word in target if word not in senses and not word.isdigit()]
    index = SpellingIndex(list(senses), rarity_among([*senses, *unlisted]))
    nearest, likeness = index.nearest(grams_of(unlisted))
    alike = likeness[:, 0] >= _LEAST_LIKENESS
    listed_rows, unlisted_rows = (np.fromiter(map(target.get, w), int) for w in (senses, unlisted))
    start[unlisted_rows[alike]] = likeness[alike, :1] * start[listed_rows[nearest[alike, 0]]]
    return start


def _senses(words: Mapping[str, int], dictionary: Dictionary) -> dict[str, list[str]]:
    """Each word's translations or, if it has none of its own, those of the phrases it is in."""
    in_phrases: dict[str, list[str]] = {}
    for english, entry in dictionary.pairs:
        for word in entry.split():
            in_phrases.setdefault(word, []).append(english)
    senses = {}
    for word in filter(in_phrases.__contains__, words):
        listed = dictionary.to_english.get(word) or in_phrases[word]
        # A translation that only copies the word is often a contributor's way of passing.
        senses[word] = [sense for sense in listed if sense != word] or listed
    return senses
