"""Source E: English sentences labelled by the English keywords."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sfdetect.cluster import ROWS_PER_TASK, map_batches
from sfdetect.errors import InputError
from sfdetect.formats.labelled import parse_types
from sfdetect.formats.messages import read_messages
from sfdetect.formats.writers.delimited import write_delimited
from sfdetect.keywords.build import ensure_english_keywords
from sfdetect.keywords.lists import read_keywords
from sfdetect.keywords.options import DistantOptions
from sfdetect.keywords.spotting import Spotter, numbered_sentences, types_matched
from sfdetect.progress import track
from sfdetect.project import Project
from sfdetect.project.inputs import english_files, load_english, types_of

logger = logging.getLogger(__name__)

SOURCE_E = "sources/E.csv"

Batch = tuple[Sequence[str], Sequence[str]]
"""Ids and texts."""


def label_batch(
    batch: Batch, spotter: Spotter, type_names: Sequence[str]
) -> list[tuple[str, str, str]]:
    """The id, text and types of each sentence."""
    return [
        (sentence_id, sentence, " ".join(types_matched(spotter.find(symbols), type_names)))
        for message in zip(*batch, strict=True)
        for sentence_id, sentence, symbols in numbered_sentences(*message)
    ]


def corpus_file(project: Project) -> Path | None:
    """The corpus that `distant --corpus` named, if any."""
    corpus = project.options("distant", DistantOptions()).corpus
    return project.input(corpus) if corpus else None


def read_corpus(path: Path, text_column: str) -> Iterator[Batch]:
    for batch in read_messages(path, text_column=text_column or None, batch_size=ROWS_PER_TASK):
        yield batch.ids, batch.texts


def ensure_distant(project: Project, scheduler: str | None = None) -> Path:
    """`sources/E.csv`, with the columns `id`, `text` and `types`. No types means `none`.

    With the address of a Dask `scheduler`, the corpus is sent to its workers.
    """
    options = project.options("distant", DistantOptions())
    corpus = corpus_file(project)
    keywords_file = ensure_english_keywords(project)
    if corpus is None:
        logger.info(
            "Source E is the English corpus with its labels hidden. "
            "For a larger one, run `sfdetect distant --corpus FILE`."
        )

    def labelled_blocks() -> Iterator[list[Any]]:
        english = load_english(project)
        type_names = types_of(english)
        spotter = Spotter(read_keywords(keywords_file, type_names))
        hidden = [str(row + 1) for row in range(len(english))], [row.text for row in english]
        batches = read_corpus(corpus, options.text_column) if corpus else [hidden]
        any_keyword = False
        label = partial(label_batch, spotter=spotter, type_names=type_names)
        for _, rows in map_batches(
            label, track(batches, "Labelling English text"), scheduler, tuple
        ):
            any_keyword = any_keyword or any(types for _, _, types in rows)
            yield list(map(list, zip(*rows, strict=True)))
        if not any_keyword:
            raise InputError(
                f"No English keyword occurs in {corpus or 'the English corpus'}. "
                "Source E needs English text about the project's types."
            )

    def build(path: Path) -> None:
        write_delimited(path, [("id", "text", "types")], labelled_blocks(), reversible=True)

    depends = {
        "keywords": keywords_file,
        "corpus": corpus or english_files(project),
        "text_column": options.text_column,
    }
    return project.ensure(SOURCE_E, depends, build)


def count_types(source: Path) -> tuple[int, Counter[str]]:
    """How many sentences a source has, and how many of each type or `none`."""
    cells: Counter[str] = Counter()
    for batch in read_messages(source, text_column="types"):
        cells.update(batch.texts)
    counts: Counter[str] = Counter()
    for cell, count in cells.items():
        counts.update(dict.fromkeys(parse_types(cell) or ["none"], count))
    return cells.total(), counts
