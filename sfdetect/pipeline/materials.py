"""What training draws on in a project, each part built when it is first needed."""

import logging
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.formats.labelled import LabelledText, read_labelled
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.learning import Embeddings, LexiconParts, count_texts_with, learn_embeddings
from sfdetect.model.source import Source, columns_of, hard_labels
from sfdetect.pipeline.checks import check_corpus
from sfdetect.pipeline.choices import SOURCES, Choices
from sfdetect.pretrained import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, fetch
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary, load_english, load_texts
from sfdetect.resources import data_path
from sfdetect.situations import types_among
from sfdetect.teachers.lesson import MOST_PASSAGES, Lesson, choose_teachers, teach
from sfdetect.teachers.stages import induced_pairs, multilingual_share
from sfdetect.text.passages import sample_passages

logger = logging.getLogger(__name__)

_STAND_INS = 50


@dataclass
class Materials:
    project: Project
    choices: Choices

    @cached_property
    def english_rows(self) -> list[LabelledText]:
        rows = load_english(self.project)
        check_corpus(rows)
        if set.intersection(*(set(row.types) for row in rows)):
            # A type that every text has would be given to anything at all.
            everyday = read_labelled(data_path("corpus", "messages-none.tsv"))
            rows += [replace(row, fields={}) for row in everyday[:: len(everyday) // _STAND_INS]]
        return rows

    @cached_property
    def corpus(self) -> Source:
        return self._labelled("O", self.english_rows, columns_of(self.english_rows), english=True)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The network's outputs. A softmax has no room for the frame fields."""
        columns = columns_of(self.english_rows)
        return types_among(columns) if self.choices.settings(self.project).softmax else columns

    @cached_property
    def held_back(self) -> Source:
        """A tenth of the corpus that the network never sees, to test any frame fields on."""
        return self.corpus.select(np.flatnonzero(self._is_held_back))

    @cached_property
    def _is_held_back(self) -> NDArray[np.bool_]:
        has_fields = self.columns != types_among(self.columns)
        return (np.arange(len(self.corpus.texts)) % 10 == 9) & has_fields

    @cached_property
    def texts(self) -> list[str]:
        return load_texts(self.project)

    @cached_property
    def counts(self) -> Counter[str]:
        return count_texts_with(self.texts)

    @cached_property
    def passages(self) -> list[str]:
        return sample_passages(self.texts, MOST_PASSAGES)

    @cached_property
    def dictionary(self) -> Dictionary:
        return load_dictionary(self.project)

    @cached_property
    def multilingual_share(self) -> float:
        if self.choices.light or "D" not in self.choices.source_names(self.project):
            return 0.0
        fetch(ENGLISH_ENCODER, MULTILINGUAL_ENCODER)
        return multilingual_share(self.project, self.dictionary, self.counts)

    @cached_property
    def embeddings(self) -> Embeddings:
        if self.choices.preset == "paper":
            from sfdetect.formats.word2vec import read_word2vec
            from sfdetect.keywords.embeddings import ensure_embeddings
            from sfdetect.lexicon.xlingual.aligned import aligned_embeddings

            aligned = read_word2vec(ensure_embeddings(self.project))
            return aligned_embeddings(aligned.words, aligned.vectors, self.dictionary, self.counts)
        parts, dictionary = self.project.options("lexicon", LexiconParts()), self.dictionary
        if parts.induced and self.multilingual_share:
            pairs = dictionary.pairs + induced_pairs(self.project, self.corpus.texts, self.counts)
            dictionary = Dictionary(pairs, dictionary.confirmed, dictionary.struck)
        return learn_embeddings(dictionary, self.texts, self.counts, parts)

    @cached_property
    def lesson(self) -> Lesson:
        teachers = choose_teachers(self.corpus, self.multilingual_share)
        lexicon, columns = self.embeddings.lexicon, columns_of(self.english_rows)
        return teach(self.project, teachers, lexicon, self.passages, columns)

    def source(self, name: str) -> Source | None:
        """A source with the network's columns, or None if it has no data yet."""
        if name == "O":
            source = self.corpus.select(np.flatnonzero(~self._is_held_back))
        elif name == "D":
            source = self.lesson.as_source()
        elif name == "E":
            from sfdetect.keywords.distant import ensure_distant

            source = self._from_file(name, ensure_distant(self.project), english=True)
        elif name == "T":
            from sfdetect.keywords.bootstrap import ensure_bootstrap

            source = self._from_file(name, ensure_bootstrap(self.project), english=False)
        else:
            from sfdetect.speaker.source import answers_source

            source = answers_source(self.project, self.columns)
        if not source.texts:
            logger.info("Source %s has no data yet (%s), so it is skipped.", name, SOURCES[name])
            return None
        # The paper joins its sources as they are.
        weight = 1.0 if self.choices.preset == "paper" else source.weight
        return replace(source, labels=source.labels[:, : len(self.columns)], weight=weight)

    def _from_file(self, name: str, path: Path, english: bool) -> Source:
        return self._labelled(name, read_labelled(path), self.columns, english)

    @staticmethod
    def _labelled(
        name: str, rows: list[LabelledText], columns: tuple[str, ...], english: bool
    ) -> Source:
        return Source(name, [row.text for row in rows], hard_labels(rows, columns), english)
