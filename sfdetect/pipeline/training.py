"""Training a project's model."""

import dataclasses
import hashlib
import logging
from collections.abc import Iterable
from dataclasses import replace

from sfdetect import __version__
from sfdetect.errors import ModelError, NewerModelError, ProjectError
from sfdetect.fewshot.new_types.stage import ensure_detectors
from sfdetect.files import PathLike
from sfdetect.model import calibration
from sfdetect.model.card import Card
from sfdetect.model.cnn import Cnn
from sfdetect.model.presets import Preset
from sfdetect.model.source import Source
from sfdetect.model.storage import load_card, load_model, save_model
from sfdetect.pipeline.choices import SOURCES, Choices, TrainOptions, decisions
from sfdetect.pipeline.materials import Materials
from sfdetect.project import Project
from sfdetect.project.folder import fingerprint
from sfdetect.project.layout import MODEL, MODEL_FILE
from sfdetect.speaker.answers import AnswerStore
from sfdetect.teachers.calibration import with_teachers_rate
from sfdetect.text.names import listed_names

logger = logging.getLogger(__name__)


def train(
    project: PathLike,
    *,
    sources: str | Iterable[str] | None = None,
    preset: str = "default",
    light: bool | None = None,
    seed: int = 0,
) -> Card:
    """Train the project's model, unless it is up to date. The project remembers `light`."""
    project = Project.of(project)
    if light is not None and light != project.options("train", TrainOptions()).light:
        project.remember("train", light=light)
    light = project.options("train", TrainOptions()).light
    choices = Choices(preset, None if sources is None else listed_names(sources), light, seed)
    return train_as(project, choices)


def retrain(project: Project) -> Card:
    """Bring the model up to date, with the choices that it was last trained with."""
    if not project.path(MODEL, MODEL_FILE).exists():
        return train(project)
    return train_as(project, Choices.of(load_card(project.path(MODEL))))


def train_as(project: Project, choices: Choices) -> Card:
    with project.locked():
        settings, names = choices.settings(project), choices.source_names(project)
        decided = decisions(project, choices.preset)
        card = _stored_card(project)
        if card and (last := Choices.of(card)).preset != choices.preset:
            logger.warning(
                "This replaces the %s model with a %s one. To keep to that preset, stop now and "
                "add --preset %s.",
                last.preset,
                choices.preset,
                last.preset,
            )
        materials = Materials(project, choices)
        sources = [source for name in names if (source := materials.source(name))]
        if not sources:
            raise ProjectError(f"Source {','.join(names)} has no data. Add O to --sources.")
        inputs = _fingerprint(materials, sources, settings, decided)
        if card and card.training["inputs"] == inputs:
            logger.info("The model is up to date.")
            return card
        sizes = {source.name: len(source.texts) for source in sources}
        listed = (f"{size:,} {SOURCES[name]} ({name})" for name, size in sizes.items())
        logger.info("Training on %s.", ", ".join(listed))
        model = fit(materials, sources, settings)
        record = {
            "sfdetect": __version__,
            "choices": dataclasses.asdict(choices),
            "settings": dataclasses.asdict(settings),
            "sources": sizes,
            "inputs": inputs,
            "decisions": decided,
        }
        model.card = replace(model.card, training=record | model.card.training)
        save_model(model, project.path(MODEL))
        ensure_detectors(project, model)
        return load_card(project.path(MODEL))


def fit(materials: Materials, sources: list[Source], settings: Preset) -> Cnn:
    """Train the network, then set its thresholds, its usable fields and its cascade."""
    from sfdetect.model.trainer import train_network

    project, embeddings = materials.project, materials.embeddings
    network = train_network(
        sources, materials.passages, embeddings, settings, materials.choices.seed
    )
    card = Card(
        language=project.settings.language,
        columns=materials.columns,
        widths=settings.widths,
        softmax=settings.softmax,
        aggregate=settings.aggregate,
        thresholds=(),
        means=(),
    )
    model = Cnn(card, embeddings.lexicon, network.arrays() | {"vectors": embeddings.vectors})
    model = calibration.on_unlabelled(model, materials.texts)
    model = calibration.with_useful_fields(model, materials.held_back)
    names = {source.name for source in sources}
    lesson = materials.lesson if "D" in names else None
    if lesson:
        model = with_teachers_rate(model, lesson, len(materials.english_rows))
    if "A" in names:
        from sfdetect.speaker.calibration import calibrate

        model = calibrate(project, model, lesson)
    return model


def _fingerprint(
    materials: Materials, sources: list[Source], settings: Preset, decided: str
) -> str:
    arrays = [materials.embeddings.vectors, *(source.labels for source in sources)]
    return fingerprint(
        {
            "version": __version__,
            "settings": [materials.choices, settings, decided],
            "texts": [materials.texts, *(source.texts for source in sources)],
            "arrays": [hashlib.sha256(array.tobytes()).hexdigest() for array in arrays],
            "answers": AnswerStore(materials.project).verdicts(),
        }
    )


def _stored_card(project: Project) -> Card | None:
    """None if there is no whole model. One from a newer sfdetect is not replaced."""
    try:
        return load_model(project.path(MODEL)).card
    except NewerModelError:
        raise
    except ModelError:
        return None
