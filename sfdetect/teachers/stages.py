"""What the teachers make of a project's language and text, kept in its `teachers` folder."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import ProjectError
from sfdetect.files import write_text
from sfdetect.formats.tables import read_table, write_table
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.learning import count_texts_with, shareable
from sfdetect.model.card import Opinion
from sfdetect.pretrained import MULTILINGUAL_ENCODER
from sfdetect.project import Project
from sfdetect.project.inputs import text_files
from sfdetect.teachers.induction import MOST_WORDS, induce_pairs
from sfdetect.teachers.panel import Panel
from sfdetect.teachers.trust import recognition, share_for

logger = logging.getLogger(__name__)

TRUST = "teachers/trust.json"
INDUCED_WORDS = "teachers/words.tsv"


def multilingual_share(project: Project, dictionary: Dictionary, counts: Counter[str]) -> float:
    """The multilingual teacher's share of the say in the project's language, from 0 to 1."""

    def build(path: Path) -> None:
        recognised = recognition(MULTILINGUAL_ENCODER, dictionary, _common_words(counts))
        trust = {"recognised": round(recognised, 3), "share": share_for(recognised)}
        write_text(path, json.dumps(trust, indent=1) + "\n")

    path = project.ensure(TRUST, {"pairs": dictionary.pairs, "texts": text_files(project)}, build)
    try:
        share = float(np.clip(json.loads(path.read_bytes())["share"], 0, 1))
    except (ValueError, KeyError, TypeError) as error:
        raise ProjectError(f"{path} cannot be read. Delete it to measure again.") from error
    logger.info(
        "The multilingual encoder counts %.0f%% in this language, and the dictionary the rest.",
        100 * share,
    )
    return share


def induced_pairs(
    project: Project, english_texts: Sequence[str], counts: Counter[str]
) -> list[tuple[str, str]]:
    """The multilingual encoder's translations of the text's commonest words."""

    def build(path: Path) -> None:
        english, target = _common_words(count_texts_with(english_texts)), _common_words(counts)
        write_table(
            path, ("english", "target"), induce_pairs(MULTILINGUAL_ENCODER, english, target)
        )

    depends = {"english": english_texts, "texts": text_files(project)}
    table = read_table(project.ensure(INDUCED_WORDS, depends, build), ("english", "target"))
    return list(zip(table.column("english"), table.column("target"), strict=True))


def _common_words(counts: Counter[str]) -> list[str]:
    return sorted(shareable(counts), key=counts.__getitem__, reverse=True)[:MOST_WORDS]


def ask_teacher(
    project: Project, panel: Panel, teacher: Opinion, passages: list[str], columns: Sequence[str]
) -> NDArray[np.float32]:
    """A teacher's log-odds for each passage."""
    read = panel.as_read(teacher, passages)
    name = f"teachers/{Path(teacher.weights).stem}.csv"

    def build(path: Path) -> None:
        # After a speaker's words or a new day's messages, most rows are as they were.
        known = _read_logits(project.path(name), columns) if project.path(name).exists() else {}
        distinct = list(dict.fromkeys(read))
        if new := [text for text in distinct if text not in known]:
            logger.info("Labelling %s passages with %s.", f"{len(new):,}", teacher.encoder)
            logits = panel.teacher(teacher).logits(new)
            known.update(zip(new, logits.astype(np.float64).round(2).tolist(), strict=True))
        write_table(path, ["text", *columns], ([text, *known[text]] for text in distinct))

    path = project.ensure(name, {"read": read}, build)
    known = _read_logits(path, columns)
    if not known.keys() >= set(read):
        raise ProjectError(
            f"{path} lacks some of the passages. Delete it to ask the teacher again."
        )
    return np.array([known[text] for text in read], np.float32)


def _read_logits(path: Path, columns: Sequence[str]) -> dict[str, list[float]]:
    table = read_table(path, ["text"])
    try:
        logits = np.array([table.column(column) for column in columns], float).T
    except ValueError as error:
        raise ProjectError(f"{path} has a cell that is not a number. Delete the file.") from error
    return dict(zip(table.column("text"), logits.tolist(), strict=True))
