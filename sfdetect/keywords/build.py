"""The stage that makes a project's English and target keywords."""

import logging
from pathlib import Path
from typing import NamedTuple

from sfdetect.formats.tables import write_table
from sfdetect.keywords.lists import (
    ENGLISH_KEYWORDS,
    TARGET_KEYWORDS,
    Keyword,
    read_keywords,
)
from sfdetect.keywords.options import KeywordOptions
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.inputs import (
    dictionary_files,
    english_files,
    load_dictionary,
    load_english,
    types_of,
)
from sfdetect.resources import data_path, keywords_path

logger = logging.getLogger(__name__)

_MANY_KEYWORDS = 300


class KeywordLists(NamedTuple):
    type_names: tuple[str, ...]
    english: list[Keyword]
    target: list[Keyword]


def ensure_english_keywords(project: Project) -> Path:
    """`keywords/english.tsv`, with the columns `type`, `keyword` and `origin`."""
    options = project.options("keywords", KeywordOptions())
    vectors_file = project.input(options.vectors) if options.vectors else None

    def build(path: Path) -> None:
        from sfdetect.formats.word2vec import read_word2vec
        from sfdetect.keywords.mining import count_words, english_keywords, searchable
        from sfdetect.lexicon.english import english_vectors

        corpus = load_english(project)
        counts = count_words(corpus)
        space = searchable(
            read_word2vec(vectors_file, options.vocabulary) if vectors_file else english_vectors()
        )
        rows = [
            (name, keyword, origin)
            for name in types_of(corpus)
            for keyword, origin in english_keywords(name, counts, space, options).items()
        ]
        if vectors_file and len(rows) > _MANY_KEYWORDS * len(types_of(corpus)):
            logger.warning(
                "These vectors give %s keywords, and so many will match most texts. Raise affinity "
                "and similarity under [keywords] in %s.",
                f"{len(rows):,}",
                SETTINGS_FILE,
            )
        write_table(path, ("type", "keyword", "origin"), rows)

    depends = {
        "corpus": english_files(project),
        "lists": [keywords_path("add"), keywords_path("prune"), data_path("types.toml")],
        "options": options,
        "vectors": vectors_file,
    }
    return project.ensure(ENGLISH_KEYWORDS, depends, build)


def ensure_keywords(project: Project) -> Path:
    """`keywords/target.tsv`, with the columns `type`, `keyword` and `english`."""
    sense_share = project.options("keywords", KeywordOptions()).sense_share
    english_file = ensure_english_keywords(project)

    def build(path: Path) -> None:
        from sfdetect.keywords.mining import count_words
        from sfdetect.keywords.translation import translate

        corpus = load_english(project)
        type_names = types_of(corpus)
        english = read_keywords(english_file, type_names)
        target = translate(english, load_dictionary(project), count_words(corpus), sense_share)
        covered = {keyword.type for keyword in target}
        if lacking := [name for name in type_names if name not in covered]:
            logger.warning(
                "The dictionary translates no keyword of: %s. Add some to the dictionary or to %s.",
                ", ".join(lacking),
                TARGET_KEYWORDS,
            )
        write_table(path, ("type", "keyword", "english"), [keyword[:3] for keyword in target])

    depends = {
        "english": english_file,
        "corpus": english_files(project),
        "dictionary": dictionary_files(project),
        "sense_share": sense_share,
    }
    return project.ensure(TARGET_KEYWORDS, depends, build)


def load_keywords(project: Project) -> KeywordLists:
    """The project's keywords, with a person's edits."""
    type_names = types_of(load_english(project))
    target = read_keywords(ensure_keywords(project), type_names)
    return KeywordLists(
        type_names, read_keywords(project.path(ENGLISH_KEYWORDS), type_names), target
    )
