"""Learning a lexicon, and a vector for each of its rows, from a dictionary and unlabelled text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.context import guess_from_context
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import encode_english, english_vectors, unit_rows
from sfdetect.lexicon.glossing import LONGEST_PHRASE, gloss_words
from sfdetect.lexicon.lexicon import SENSE_SEPARATOR, Lexicon
from sfdetect.lexicon.loanwords import sound_alikes
from sfdetect.lexicon.senses import Senses, english_rank, lend_to_words, weigh_senses
from sfdetect.lexicon.spelling import rarity_among
from sfdetect.resources import common_english_words
from sfdetect.text import words
from sfdetect.text.passages import sample_passages
from sfdetect.text.private import mask_contacts

WIDTH = 256

_SCALE = 4
_MOST_PASSAGES = 200_000
_SURE = 0.8
_KEEP = 0.9
_CONTEXT_KNOWN, _CONTEXT_UNKNOWN = 0.7, 2.8
_MOST_SENSES = 3
_LONGEST_GLOSS = 6
_SYNONYM = 0.6
_GRAMMATICAL_RANK = 200
_LENT_BELIEF = 0.7
_LOANWORD = 0.75
_SHORTEST_RARE_ENGLISH = 5


@dataclass(frozen=True)
class LexiconParts:
    """`[lexicon]` in the settings: the ways to read a word that the dictionary lacks."""

    spelling: bool = True
    loanwords: bool = True
    context: bool = True
    induced: bool = True


class Embeddings(NamedTuple):
    lexicon: Lexicon
    vectors: NDArray[np.float32]
    """A vector for each row of the lexicon."""


def count_texts_with(texts: Sequence[str]) -> Counter[str]:
    """In how many of the texts each word occurs. Contact details are not words."""
    distinct = dict.fromkeys(tuple(words(mask_contacts(text))) for text in texts)
    return Counter(word for text in distinct for word in dict.fromkeys(text))


def shareable(counts: Counter[str]) -> list[str]:
    """The words that a model may hold: those of one message alone could point to its writer."""
    return [word for word, count in counts.items() if count > 1 and not any(map(str.isdigit, word))]


def learn_embeddings(
    dictionary: Dictionary, texts: Sequence[str], counts: Counter[str], parts: LexiconParts
) -> Embeddings:
    """`counts` are those of `count_texts_with`."""
    frequent = shareable(counts)
    senses = weigh_senses(dictionary)
    lent = lend_to_words(senses, counts)
    senses |= lent
    english = _english_words()
    vocabulary = list(dict.fromkeys([*counts, *" ".join(senses).split()]))
    rarity = rarity_among(vocabulary) if parts.spelling else None
    if parts.loanwords:
        listed = {word: "" for word in senses if " " not in word}
        senses |= _loanwords(frequent, Lexicon(listed, {}, english, len(listed), rarity))

    glosses, meanings = _summarise(senses)
    meanings[[entry in lent for entry in senses]] *= _LENT_BELIEF
    lexicon = Lexicon(
        glosses={entry: gloss for entry, gloss in glosses.items() if " " not in entry},
        phrases={e: gloss for e, gloss in glosses.items() if 0 < e.count(" ") < LONGEST_PHRASE},
        english=english,
        listed=sum(" " not in entry for entry in glosses),
        rarity=rarity,
    )
    vectors = np.r_[meanings[[" " not in entry for entry in senses]], encode_english(english)]
    embeddings = Embeddings(lexicon, vectors[:, :WIDTH])
    if parts.context:
        embeddings = _with_context(embeddings, frequent, texts)
    return embeddings._replace(vectors=embeddings.vectors * np.float32(_SCALE))


def _with_context(embeddings: Embeddings, frequent: list[str], texts: Sequence[str]) -> Embeddings:
    """Give each frequent word a row, which leans on its contexts where the dictionary fails."""
    lexicon, vectors = embeddings
    numbers = {word: number for number, word in enumerate(frequent)}
    contexts = [
        [numbers[word] for word in dict.fromkeys(words(passage)) if word in numbers]
        for passage in sample_passages(texts, _MOST_PASSAGES)
    ]
    matches = lexicon.match(frequent)
    meanings, belief = matches.mix(vectors), matches.weights.sum(axis=1, keepdims=True)
    guesses = guess_from_context(contexts, meanings, belief[:, 0] > _SURE)
    meanings = (
        meanings * _KEEP + (_CONTEXT_KNOWN * belief + _CONTEXT_UNKNOWN * (1 - belief)) * guesses
    )

    glosses = dict(lexicon.glosses)
    rows = dict(zip(glosses, vectors, strict=False))
    for word, meaning, gloss in zip(
        frequent, meanings, gloss_words(lexicon, frequent), strict=True
    ):
        if word in glosses or word not in lexicon.english_rows:
            glosses.setdefault(word, gloss)
            rows[word] = meaning
    vectors = np.r_[np.array(list(rows.values())), vectors[len(lexicon.glosses) :]]
    return Embeddings(replace(lexicon, glosses=glosses), vectors)


def _english_words() -> list[str]:
    """The encoder's short, rare words are mostly names and other languages' particles."""
    common = common_english_words()
    return [w for w in english_vectors().words if w in common or len(w) >= _SHORTEST_RARE_ENGLISH]


def _loanwords(candidates: list[str], lexicon: Lexicon) -> Senses:
    explained = lexicon.match(candidates).weights.sum(axis=1)
    unexplained = [
        word for word, belief in zip(candidates, explained, strict=True) if belief < _SURE
    ]
    alikes = sound_alikes(unexplained, lexicon.english)
    return {
        word: {english: 1.0}
        for word, (english, similarity) in zip(unexplained, alikes, strict=True)
        if similarity >= _LOANWORD
    }


def _summarise(senses: Senses) -> tuple[dict[str, str], NDArray[np.float32]]:
    """Each entry's distinct senses, the most typical first, and its meaning as a vector."""
    distinct = list(dict.fromkeys(sense for weights in senses.values() for sense in weights))
    encoded = dict(zip(distinct, encode_english(distinct), strict=True))
    glosses = {}
    meanings = np.zeros((len(senses), english_vectors().vectors.shape[1]), np.float32)
    for meaning, (entry, weights) in zip(meanings, senses.items(), strict=True):
        names = list(weights)
        vectors = np.array([encoded[name] for name in names])
        shares = np.array(list(weights.values()), np.float32)
        meaning[:] = shares @ vectors
        kept: list[int] = []
        for sense in np.argsort(-(vectors @ meaning) * np.sqrt(shares), kind="stable"):
            if len(kept) < _MOST_SENSES and (vectors[kept] @ vectors[sense] < _SYNONYM).all():
                kept.append(sense)
        # A grammatical word is common enough that its other senses would be mostly noise.
        if english_rank(names[kept[0]]) < _GRAMMATICAL_RANK:
            del kept[1:]
        shortened = (" ".join(names[sense].split()[:_LONGEST_GLOSS]) for sense in kept)
        glosses[entry] = SENSE_SEPARATOR.join(shortened)
    return glosses, unit_rows(meanings)
