"""Source D: the teachers' soft labels on the project's unlabelled text."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import ProjectError
from sfdetect.files import write_text
from sfdetect.formats.tables import read_table, write_table
from sfdetect.lexicon.glossing import gloss_texts
from sfdetect.lexicon.learning import count_texts_with
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.aggregation import sigmoid
from sfdetect.model.card import Opinion
from sfdetect.pretrained import fetch
from sfdetect.project import Project
from sfdetect.project.inputs import dictionary_files, load_texts, text_files
from sfdetect.sources.table import Source
from sfdetect.teachers.cache import ensure_teacher
from sfdetect.teachers.recipes import GLOSS, MULTILINGUAL
from sfdetect.teachers.trust import recognition, share_for

logger = logging.getLogger(__name__)

TRUST = "teachers/trust.json"
MOST_PASSAGES = 10_000


def choose_teachers(
    project: Project, corpus: Source, lexicon: Lexicon, light: bool
) -> tuple[Opinion, ...]:
    """The teachers worth asking in this language, fine-tuned if they are not in the cache."""
    fetch(GLOSS.encoder, *[] if light else [MULTILINGUAL.encoder])
    share = 0.0 if light else _multilingual_share(project, lexicon)
    return tuple(
        Opinion(recipe.encoder, recipe.gloss, ensure_teacher(recipe, corpus).name, own)
        for recipe, own in ((GLOSS, round(1 - share, 2)), (MULTILINGUAL, share))
        if own > 0
    )


def _multilingual_share(project: Project, lexicon: Lexicon) -> float:
    def build(path: Path) -> None:
        common_first = [word for word, _ in count_texts_with(load_texts(project)).most_common()]
        recognised = recognition(MULTILINGUAL.encoder, lexicon, common_first)
        trust = {"recognised": round(recognised, 3), "share": share_for(recognised)}
        write_text(path, json.dumps(trust, indent=1) + "\n")

    depends = {"dictionaries": dictionary_files(project), "texts": text_files(project)}
    path = project.ensure(TRUST, depends, build)
    try:
        share = float(np.clip(json.loads(path.read_bytes())["share"], 0, 1))
    except (ValueError, KeyError, TypeError) as error:
        raise ProjectError(f"{path} cannot be read. Delete it to measure again.") from error
    logger.info("The multilingual teacher gets %.0f%% of the say in this language.", 100 * share)
    return share


def teachers_logits(
    project: Project,
    opinions: Sequence[Opinion],
    lexicon: Lexicon,
    passages: list[str],
    columns: Sequence[str],
) -> NDArray[np.float32]:
    """The teachers' combined log-odds. Each one's are kept in a file of its own."""
    total = np.zeros((len(passages), len(columns)), np.float32)
    for opinion in opinions:
        read = gloss_texts(lexicon, passages) if opinion.gloss else passages
        total += opinion.share * _ask(project, opinion, read, columns)
    return total


def _ask(project: Project, opinion: Opinion, read: list[str], columns: Sequence[str]) -> NDArray:
    def build(path: Path) -> None:
        from sfdetect.teachers.cache import weights_path
        from sfdetect.teachers.teacher import load_teacher

        # After a speaker's words or a new day's messages, most rows are as they were.
        known = _answers(project.path(name), columns) if project.path(name).exists() else {}
        if new := [text for text in dict.fromkeys(read) if text not in known]:
            logger.info("Asking %s about %s passages.", opinion.encoder, f"{len(new):,}")
            logits = load_teacher(opinion.encoder, weights_path(opinion.weights)).logits(new)
            known.update(zip(new, logits.astype(np.float64).round(2).tolist(), strict=True))
        write_table(
            path, ["text", *columns], ([text, *known[text]] for text in dict.fromkeys(read))
        )

    name = f"teachers/{Path(opinion.weights).stem}.csv"
    known = _answers(project.ensure(name, {"read": read}, build), columns)
    return np.array([known.get(text, [np.nan] * len(columns)) for text in read], np.float32)


def _answers(path: Path, columns: Sequence[str]) -> dict[str, list[float]]:
    table = read_table(path, ["text"])
    try:
        logits = np.array([table.column(column) for column in columns], float).T
    except ValueError as error:
        raise ProjectError(f"{path} has a cell that is not a number. Delete the file.") from error
    return dict(zip(table.column("text"), logits.tolist(), strict=True))


def distilled_source(passages: list[str], logits: NDArray[np.float32]) -> Source:
    return Source("D", passages, sigmoid(logits), english=False)
