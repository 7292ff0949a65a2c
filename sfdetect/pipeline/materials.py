"""What training draws on in a project, each part built when it is first needed."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.formats.labelled import LabelledText, read_labelled
from sfdetect.lexicon.learning import Embeddings, LexiconParts, learn_embeddings
from sfdetect.model.card import Opinion
from sfdetect.pipeline.choices import Choices
from sfdetect.project import Project
from sfdetect.project.inputs import load_dictionary, load_english, load_texts
from sfdetect.situations import types_among
from sfdetect.sources import distilled
from sfdetect.sources.table import Source, columns_of, hard_labels
from sfdetect.text.passages import sample_passages

logger = logging.getLogger(__name__)


@dataclass
class Materials:
    project: Project
    choices: Choices

    @cached_property
    def english_rows(self) -> list[LabelledText]:
        return load_english(self.project)

    @cached_property
    def corpus(self) -> Source:
        return self._labelled("O", self.english_rows, columns_of(self.english_rows), english=True)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The network's outputs. A softmax has no room for the frame fields."""
        columns = columns_of(self.english_rows)
        return types_among(columns) if self.choices.settings(self.project).softmax else columns

    @cached_property
    def texts(self) -> list[str]:
        return load_texts(self.project)

    @cached_property
    def passages(self) -> list[str]:
        return sample_passages(self.texts, distilled.MOST_PASSAGES)

    @cached_property
    def embeddings(self) -> Embeddings:
        dictionary = load_dictionary(self.project)
        if self.choices.preset == "paper":
            from sfdetect.formats.word2vec import read_word2vec
            from sfdetect.keywords.embeddings import ensure_embeddings
            from sfdetect.lexicon.aligned import aligned_embeddings

            aligned = read_word2vec(ensure_embeddings(self.project))
            return aligned_embeddings(aligned.words, aligned.vectors, dictionary)
        parts = self.project.options("lexicon", LexiconParts())
        return learn_embeddings(dictionary, self.texts, parts)

    @cached_property
    def teachers(self) -> tuple[Opinion, ...]:
        lexicon, light = self.embeddings.lexicon, self.choices.light
        return distilled.choose_teachers(self.project, self.corpus, lexicon, light)

    @cached_property
    def teachers_logits(self) -> NDArray[np.float32]:
        """On `passages`."""
        return distilled.teachers_logits(
            self.project,
            self.teachers,
            self.embeddings.lexicon,
            self.passages,
            columns_of(self.english_rows),
        )

    def source(self, name: str) -> Source | None:
        """A source with the network's columns, or None if it has no data yet."""
        if name == "O":
            source = self.corpus
        elif name == "D":
            source = distilled.distilled_source(self.passages, self.teachers_logits)
        elif name == "E":
            from sfdetect.keywords.distant import ensure_distant

            source = self._from_file(name, ensure_distant(self.project), english=True)
        elif name == "T":
            from sfdetect.keywords.bootstrap import ensure_bootstrap

            source = self._from_file(name, ensure_bootstrap(self.project), english=False)
        else:
            from sfdetect.sources.answers import answers_source

            source = answers_source(self.project, self.columns)
        if not source.texts:
            logger.info("Source %s has no data yet, so it is skipped.", name)
            return None
        return replace(source, labels=source.labels[:, : len(self.columns)])

    def _from_file(self, name: str, path: Path, english: bool) -> Source:
        return self._labelled(name, read_labelled(path), self.columns, english)

    @staticmethod
    def _labelled(
        name: str, rows: list[LabelledText], columns: tuple[str, ...], english: bool
    ) -> Source:
        return Source(name, [row.text for row in rows], hard_labels(rows, columns), english)
