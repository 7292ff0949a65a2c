"""Which model tags a file, and how its scores become types."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sfdetect.errors import InputError, ProjectError
from sfdetect.formats.messages import Messages
from sfdetect.model.cnn import Cnn
from sfdetect.pipeline.current import ensure_model
from sfdetect.pipeline.tagger import Model, load
from sfdetect.project import Project, project_at
from sfdetect.project.inputs import read_own

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Method:
    """Which model tags, and how its scores become types. None leaves it to the project."""

    model: str | None = None
    aggregate: str | None = None
    file_mean: bool = False

    def __str__(self) -> str:
        named = {"--model": self.model, "--aggregate": self.aggregate}
        options = [f"{option} {value}" for option, value in named.items() if value]
        return " ".join(options + ["--file-mean"] * self.file_mean)


def prepare(folder: Path, method: Method, messages: Messages) -> Model:
    """The model that `method` asks for, trained first if it is missing or has been overruled."""
    project = project_at(folder)
    if project and method.model != "keywords":
        ensure_model(project)
    is_tuned = method.aggregate == "tuned"
    model = load(folder, method.model, "threshold" if is_tuned else method.aggregate)
    if not (is_tuned or method.file_mean):
        return model
    if not isinstance(model.base, Cnn):
        raise InputError("The keyword model has no mean scores. Leave out --file-mean.")
    card = model.base.card
    if is_tuned:
        card = replace(card, thresholds=_tuned(project, model.base))
    if method.file_mean:
        if card.aggregate == "threshold" or str(messages.path) == "-":
            raise InputError("--file-mean needs a named file, and --aggregate top-k or mean.")
        card = replace(card, means=_mean_scores(model.base, messages))
    return replace(model, base=replace(model.base, card=card))


def _mean_scores(model: Cnn, messages: Messages) -> tuple[float, ...]:
    total, count = np.zeros(len(model.card.type_names)), 0
    for batch in messages:
        total += model.predict(batch.texts).scores.sum(axis=0)
        count += len(batch)
    return tuple((total / max(count, 1)).tolist())


def _tuned(project: Project | None, model: Cnn) -> tuple[float, ...]:
    from sfdetect.evaluation.counts import majority_types
    from sfdetect.evaluation.thresholds import best_thresholds
    from sfdetect.formats.references import read_reference

    if project is None or not (project.settings.eval and project.settings.reference):
        raise ProjectError("--aggregate tuned needs a project made with --eval and --reference.")
    reference = read_reference(project.input(project.settings.reference))
    texts = {
        message_id: text
        for batch in read_own(project, project.input(project.settings.eval))
        for message_id, text in zip(batch.ids, batch.texts, strict=True)
    }
    if missing := reference.keys() - texts.keys():
        raise InputError(f"The reference's id {min(missing)} is not in --eval. Make them match.")
    majorities = map(majority_types, reference.values())
    truth = [[name in types for name in model.card.type_names] for types in majorities]
    logger.warning("Tuned thresholds have seen the reference, so a score on it is too high.")
    scores = model.predict([texts[message_id] for message_id in reference]).scores
    return tuple(best_thresholds(scores, np.array(truth)).tolist())
