"""Starting vectors for both languages: English ones, carried through the dictionary."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import encode_english, unit_rows
from sfdetect.lexicon.xlingual_corpus import ENGLISH, TARGET, BilingualCorpus
from sfdetect.text import romanise

_LEAST_LIKENESS = 0.5
_WORDS_AT_ONCE = 1000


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
    for word, (listed, likeness) in _nearest_spellings(unlisted, list(senses)).items():
        start[target[word]] = likeness * start[target[listed]]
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


def _nearest_spellings(words: list[str], listed: list[str]) -> dict[str, tuple[str, float]]:
    """For inflected and misspelled words, the listed word with the most similar letter groups."""
    if not words or not listed:
        return {}
    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), preprocessor=romanise, dtype=np.float32
    )
    letters = vectorizer.fit_transform(listed + words)
    # Weighing by rarity a second time keeps a shared ending from passing for a shared stem.
    letters = normalize(letters.multiply(vectorizer.idf_.astype(np.float32)).tocsr())
    known = letters[: len(listed)].T.tocsr()
    nearest = {}
    for first in range(0, len(words), _WORDS_AT_ONCE):
        rows = slice(len(listed) + first, len(listed) + first + _WORDS_AT_ONCE)
        likeness = (letters[rows] @ known).toarray()
        for row, best in enumerate(likeness.argmax(axis=1)):
            if likeness[row, best] >= _LEAST_LIKENESS:
                nearest[words[first + row]] = listed[best], float(likeness[row, best])
    return nearest
