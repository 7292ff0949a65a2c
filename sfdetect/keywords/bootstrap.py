"""The stage that grows the target keywords, and source T, which they label."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sfdetect.formats.tables import write_table
from sfdetect.keywords.build import ensure_keywords, load_keywords
from sfdetect.keywords.lists import ENGLISH_KEYWORDS, LEARNED_KEYWORDS, Keyword, read_keywords
from sfdetect.keywords.options import BootstrapOptions
from sfdetect.keywords.spotting import (
    Spotter,
    numbered_sentences,
    types_matched,
)
from sfdetect.project import Project
from sfdetect.project.inputs import (
    dictionary_files,
    load_dictionary,
    load_messages,
    load_texts,
    text_files,
)
from sfdetect.text import symbols

SOURCE_T = "sources/T.csv"

# A keyword that bootstrapping guessed is weaker evidence than a translated one.
_LEARNED_WEIGHT = 0.5
# The commonest need would fill all of T, so past its share it gives way to other types, though
# only to sentences on a shortlist a few times T's size.
_LARGEST_TYPE_SHARE = 0.25
_SHORTLIST = 3


@dataclass(frozen=True)
class Round:
    number: int
    """0 stands for the translated keywords."""
    keywords: list[Keyword]
    coverage: float
    """The share of the unlabelled texts that have a type after this round."""


def ensure_learned_keywords(project: Project) -> Path:
    """`keywords/bootstrapped.tsv`: `type`, `keyword`, a guessed `english`, `round` and `score`."""
    from sfdetect.keywords.embeddings import ensure_embeddings

    options = project.options("bootstrap", BootstrapOptions())
    target_file = ensure_keywords(project)
    embeddings = ensure_embeddings(project)

    def build(path: Path) -> None:
        from sfdetect.formats.word2vec import read_word2vec
        from sfdetect.keywords.growing import grow_keywords

        dictionary = load_dictionary(project)
        # Translation, or a person, has already passed over these words on their meaning.
        judged = {target for english, target in dictionary.pairs if english != target}
        judged.update(target for _, target in dictionary.struck)
        documents = list(map(symbols, load_texts(project)))
        space = read_word2vec(embeddings)
        learned = grow_keywords(documents, load_keywords(project), space, judged, options)
        rows = [(*keyword, f"{score:.2f}") for keyword, score in learned]
        write_table(path, ("type", "keyword", "english", "round", "score"), rows)

    depends = {
        "keywords": [project.path(ENGLISH_KEYWORDS), target_file],
        "embeddings": embeddings,
        "dictionary": dictionary_files(project),
        "texts": [project.settings.text_column, *text_files(project)],
        "options": replace(options, sentences=1),
    }
    return project.ensure(LEARNED_KEYWORDS, depends, build)


def ensure_bootstrap(project: Project) -> Path:
    """`sources/T.csv`: the `id`, `text` and `types` of the most confident target sentences."""
    size = project.options("bootstrap", BootstrapOptions()).sentences
    learned_file = ensure_learned_keywords(project)

    def build(path: Path) -> None:
        type_names, keywords = _all_keywords(project)
        rows = most_confident(load_messages(project), Spotter(keywords), type_names, size)
        write_table(path, ("id", "text", "types"), rows)

    depends = {
        "keywords": [ensure_keywords(project), learned_file],
        "texts": [project.settings.text_column, *text_files(project)],
        "size": size,
    }
    return project.ensure(SOURCE_T, depends, build)


def most_confident(
    messages: Iterable[tuple[str, str]], spotter: Spotter, type_names: Sequence[str], size: int
) -> list[tuple[str, str, str]]:
    """Distinct sentences with the most keywords of one type for their length."""
    candidates: dict[tuple[str, ...], tuple[float, str, tuple[str, str, str]]] = {}
    for message in messages:
        for sentence_id, sentence, found in numbered_sentences(*message):
            matches = spotter.find(found)
            weights: dict[str, float] = {}
            for keyword in dict.fromkeys(match.keyword for match in matches):
                weight = _LEARNED_WEIGHT if keyword.round else 1
                weights[keyword.type] = weights.get(keyword.type, 0) + weight
            if weights:
                leading = max(weights, key=weights.__getitem__)
                # The 10 keeps fragments of a word or two from coming first.
                confidence = weights[leading] / math.sqrt(10 + len(found))
                row = sentence_id, sentence, " ".join(types_matched(matches, type_names))
                candidates.setdefault(tuple(filter(None, found)), (confidence, leading, row))

    shortlist = sorted(candidates.values(), key=lambda found: -found[0])[: _SHORTLIST * size]
    led: Counter[str] = Counter()
    within_share, beyond_share = [], []
    for _, leading, row in shortlist:
        led[leading] += 1
        if led[leading] <= _LARGEST_TYPE_SHARE * size:
            within_share.append(row)
        else:
            beyond_share.append(row)
    return (within_share + beyond_share)[:size]


def bootstrap_rounds(project: Project) -> list[Round]:
    """What each round added, from the keyword files as they now stand."""
    _, keywords = _all_keywords(project)
    spotter = Spotter(keywords)
    texts = load_texts(project)
    first_labelled = [
        min(match.keyword.round for match in matches)
        for matches in map(spotter.find, map(symbols, texts))
        if matches
    ]
    return [
        Round(
            number,
            [keyword for keyword in keywords if keyword.round == number],
            sum(first <= number for first in first_labelled) / max(len(texts), 1),
        )
        for number in sorted({0, *(keyword.round for keyword in keywords)})
    ]


def _all_keywords(project: Project) -> tuple[tuple[str, ...], list[Keyword]]:
    type_names, _, target = load_keywords(project)
    return type_names, target + read_keywords(ensure_learned_keywords(project), type_names)
