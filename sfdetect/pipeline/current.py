"""Keeping a project's model in step with what a person has decided about it."""

import logging

from sfdetect.model.cnn import Cnn
from sfdetect.model.storage import load_card, load_model
from sfdetect.pipeline.choices import Choices, decisions
from sfdetect.project import Project
from sfdetect.project.layout import MODEL, MODEL_FILE

logger = logging.getLogger(__name__)


def is_current(project: Project) -> bool:
    card = load_card(project.path(MODEL))
    return card.training["decisions"] == decisions(project, Choices.of(card).preset)


def ensure_model(project: Project) -> None:
    """Train the model if it is missing or has been overruled."""
    if project.path(MODEL, MODEL_FILE).exists():
        if is_current(project):
            return
        logger.info("The dictionary, corpus or settings have changed, so the model is rebuilt.")
    else:
        logger.info("The project has no model yet, so `sfdetect train` runs first.")
    from sfdetect.pipeline.training import retrain

    retrain(project)


def current_model(project: Project) -> Cnn:
    ensure_model(project)
    return load_model(project.path(MODEL))
