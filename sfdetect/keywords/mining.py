"""English keywords: TF-IDF, pruning, word2vec neighbours and the label-affinity filter."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from sfdetect.formats.labelled import LabelledText
from sfdetect.formats.word2vec import WordVectors
from sfdetect.keywords.lists import builtin_list
from sfdetect.keywords.options import KeywordOptions
from sfdetect.lexicon.dictionary import entry_form
from sfdetect.lexicon.english import unit_rows
from sfdetect.situations import describe
from sfdetect.text import symbols

logger = logging.getLogger(__name__)

# How many of a type's best words stand in for a name that says nothing, such as `class_3`.
_STAND_IN_LABELS = 5


@dataclass
class WordCounts:
    """In how many texts of the English corpus each word is, in all and for each type."""

    texts: int
    overall: Counter[str]
    by_type: dict[str, Counter[str]]


def count_words(corpus: list[LabelledText]) -> WordCounts:
    counts = WordCounts(len(corpus), Counter(), defaultdict(Counter))
    for row in corpus:
        present = set(filter(None, symbols(row.text)))
        counts.overall.update(present)
        for name in row.types:
            counts.by_type[name].update(present)
    return counts


def searchable(vectors: WordVectors) -> KeyedVectors:
    """The vectors under folded keys. Of `Water` and `water`, the lower-case one is kept."""
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        if word.islower():
            rows.setdefault(entry_form(word), row)
    for row, word in enumerate(vectors.words):
        if not word.islower():
            rows.setdefault(entry_form(word), row)
    rows.pop("", None)
    space = KeyedVectors(vectors.vectors.shape[1])
    space.add_vectors(list(rows), unit_rows(vectors.vectors[list(rows.values())]))
    return space


def english_keywords(
    name: str, counts: WordCounts, space: KeyedVectors, options: KeywordOptions
) -> dict[str, str]:
    """A type's keywords, each with its origin: `label`, `mined`, `neighbour` or `curated`."""
    pruned = set(builtin_list("prune", name))
    mined = [word for word in top_words(name, counts, options.mined) if word not in pruned]
    labels = list(filter(_has_content, map(entry_form, describe(name).labels)))
    if len(_near(mined, labels, space, options.affinity)) == 0:
        labels = mined[:_STAND_IN_LABELS]
        logger.warning(
            "No common word of the type %s is close to its name, so its keywords start from: %s.",
            name,
            ", ".join(labels) or "nothing",
        )

    origins = dict.fromkeys(labels, "label")
    for word in mined:
        origins.setdefault(word, "mined")
    for word in [word for word in origins if word in space]:
        for neighbour, cosine in space.most_similar(word, topn=options.neighbours):
            if cosine > options.similarity and neighbour not in pruned and _has_content(neighbour):
                origins.setdefault(neighbour, "neighbour")

    kept = {*labels, *_near(origins, labels, space, options.affinity)}
    curated = builtin_list("add", name)
    return {word: origins.get(word, "curated") for word in sorted(kept.union(curated))}


def top_words(name: str, counts: WordCounts, limit: int) -> list[str]:
    """The words with the highest TF-IDF in the texts of a type."""
    weights = {
        word: count * math.log((1 + counts.texts) / counts.overall[word])
        for word, count in counts.by_type[name].items()
        if _has_content(word)
    }
    return sorted(weights, key=lambda word: (-weights[word], word))[:limit]


def _near(words: Iterable[str], labels: list[str], space: KeyedVectors, least: float) -> list[str]:
    """The words whose cosine with one of the labels exceeds `least`."""
    labels = [label for label in labels if label in space]
    if not labels:
        return []
    anchors = space[labels]
    return [word for word in words if word in space and (anchors @ space[word]).max() > least]


def _has_content(word: str) -> bool:
    # scikit-learn's list holds a few words that matter after a disaster.
    is_stop_word = word in ENGLISH_STOP_WORDS and word not in ("fire", "mill")
    return len(word) > 2 and word.replace(" ", "").isalpha() and not is_stop_word
