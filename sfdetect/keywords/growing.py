"""Bootstrapping: growing the target keywords by clustering and labelling in turn."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from sfdetect.formats.word2vec import WordVectors
from sfdetect.keywords.build import KeywordLists
from sfdetect.keywords.lists import Keyword
from sfdetect.keywords.options import BootstrapOptions
from sfdetect.keywords.spotting import Spotter
from sfdetect.lexicon.english import unit_rows
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET
from sfdetect.text import romanise

# Shorter words are mostly particles and abbreviations. Counted in Latin letters.
_LEAST_LETTERS = 4


class Learned(NamedTuple):
    keyword: Keyword
    score: float


def grow_keywords(
    documents: Sequence[list[str]],
    lists: KeywordLists,
    space: WordVectors,
    judged: Collection[str],
    options: BootstrapOptions,
) -> list[Learned]:
    """New keywords from documents given as symbols. No word in `judged` becomes one."""
    anchors = _Anchors(lists, space)
    taken = {*judged, *(keyword.phrase for keyword in lists.target)}
    seen = {symbol for document in documents for symbol in document}
    words = sorted(word for word in seen if word.strip() and TARGET + word in space.index)
    if not words or not anchors.keywords:
        return []
    counts = csr_array(CountVectorizer(analyzer=list, vocabulary=words).transform(documents))
    occurs = counts.sign()
    in_documents = occurs.sum(axis=0)
    idf = np.log((1 + len(documents)) / in_documents)
    vectors = space.vectors[[space.index[TARGET + word] for word in words]]

    # A word may join only the type of its nearest first keyword, so the lists cannot drift.
    nearest, closeness = anchors.nearest(vectors)
    is_open = np.array([word not in taken and _is_plain(word) for word in words])
    is_open &= closeness >= options.closeness
    nearest_type = np.array([keyword.type for keyword in anchors.keywords])[nearest]

    spotter = Spotter(lists.target)
    clusters = {name: np.zeros(len(documents), np.bool_) for name in lists.type_names}
    present: dict[str, dict[str, NDArray[np.float32]]] = {name: {} for name in lists.type_names}
    for row, document in enumerate(documents):
        for _, _, keyword in spotter.find(document):
            clusters[keyword.type][row] = True
            if keyword in anchors.vectors:
                present[keyword.type][keyword.phrase] = anchors.vectors[keyword]

    learned: list[Learned] = []
    for number in range(1, options.rounds + 1):
        before = len(learned)
        for name in filter(present.__getitem__, lists.type_names):
            cluster = clusters[name].astype(np.float32)
            tfidf = (cluster @ counts) * idf
            mean_cosine = vectors @ np.mean(list(present[name].values()), axis=0)
            scores = tfidf / max(tfidf.max(), 1e-9) + mean_cosine
            # An everyday word is in the cluster no more often than any document is. The root
            # asks for more than that, and can be met by a cluster of any size.
            gathers = (cluster @ occurs) / in_documents >= np.sqrt(cluster.mean())
            fitting = is_open & (nearest_type == name) & gathers & (scores > options.threshold)
            columns = np.flatnonzero(fitting)
            best = columns[np.argsort(-scores[columns], kind="stable")][: options.per_round]
            for column in best:
                guess = f"{anchors.meaning(nearest[column])}?"
                learned.append(Learned(Keyword(name, words[column], guess, number), scores[column]))
                present[name][words[column]] = vectors[column]
            is_open[best] = False
            clusters[name] |= counts[:, best].sum(axis=1) > 0
        if len(learned) == before:
            break
    return learned


class _Anchors:
    """The vectors of the keywords that bootstrapping starts from, in both languages."""

    def __init__(self, lists: KeywordLists, space: WordVectors) -> None:
        self.vectors: dict[Keyword, NDArray[np.float32]] = {}
        for prefix, keywords in (ENGLISH, lists.english), (TARGET, lists.target):
            for keyword in keywords:
                keys = [prefix + word for word in keyword.phrase.split()]
                if all(key in space.index for key in keys):
                    rows = [space.index[key] for key in keys]
                    self.vectors[keyword] = unit_rows(space.vectors[rows].mean(axis=0))
        # A phrase is close to each of its words, which alone may mean something else.
        self.keywords = [keyword for keyword in self.vectors if " " not in keyword.phrase]

    def nearest(self, vectors: NDArray[np.float32]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        cosines = vectors @ np.array([self.vectors[keyword] for keyword in self.keywords]).T
        return cosines.argmax(axis=1), cosines.max(axis=1)

    def meaning(self, row: int) -> str:
        return self.keywords[row].gloss or self.keywords[row].phrase


def _is_plain(word: str) -> bool:
    return len(romanise(word)) >= _LEAST_LETTERS and not any(map(str.isdigit, word))
