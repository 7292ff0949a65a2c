"""Sorting a real dictionary's pairs into believable senses for each target entry."""

from collections import Counter

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import english_vectors
from sfdetect.resources import common_english_words

Senses = dict[str, dict[str, float]]
"""For each target word or phrase, the weight of each English sense."""

_LONGEST_SENSE = 4
_SPEAKER_WEIGHT = 10.0
_UNKNOWN_RANK = 40_000
_MOST_PHRASES = 3


def weigh_senses(dictionary: Dictionary) -> Senses:
    """Common English outweighs rare, and a speaker's word outweighs both."""
    ranks, common = english_vectors().index, common_english_words()
    senses: Senses = {}
    for pair in dictionary.pairs:
        english, target = pair
        if pair in dictionary.confirmed:
            senses.setdefault(target, {})[english] = _SPEAKER_WEIGHT * _commonness(english)
            continue
        if english not in ranks and " " not in english and len(target) > 3 and target in common:
            english, target = target, english  # The two columns were filled the wrong way round.
        # Crowd workers copy a word that they cannot translate.
        is_copy = (english not in ranks and english[:4] == target[:4]) or english == target
        if not is_copy:
            senses.setdefault(target, {}).setdefault(english, _commonness(english))
    return {target: _without_definitions(weights) for target, weights in senses.items()}


def lend_to_words(senses: Senses, counts: Counter[str]) -> Senses:
    """Senses for words that have no entry but are the telling part of a phrase or synonym list."""
    phrases_with: dict[str, list[str]] = {}
    for phrase in senses:
        for word in set(phrase.split()).difference(senses):
            phrases_with.setdefault(word, []).append(phrase)
    lent: Senses = {}
    for word, phrases in sorted(phrases_with.items()):
        for phrase in phrases if len(phrases) <= _MOST_PHRASES else []:
            if counts[word] <= 5 + 4 * min(counts[part] for part in phrase.split()):
                lent.setdefault(word, {}).update(senses[phrase])
    return lent


def english_rank(english: str) -> int:
    """How far down the list of English words, by frequency, its rarest word comes."""
    ranks = english_vectors().index
    return max(ranks.get(word, _UNKNOWN_RANK) for word in english.split())


def _commonness(english: str) -> float:
    return (50 + english_rank(english)) ** -0.25


def _without_definitions(weights: dict[str, float]) -> dict[str, float]:
    """A long definition is kept only where there is no plain translation."""
    short = {sense: w for sense, w in weights.items() if len(sense.split()) <= _LONGEST_SENSE}
    return short or weights
