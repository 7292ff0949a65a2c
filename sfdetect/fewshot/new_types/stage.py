"""Adding, listing and removing a project's new types, and keeping them in step with its model."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sfdetect.errors import InputError, ModelError, NewerModelError
from sfdetect.fewshot.new_types.storage import load_detectors, save_detectors
from sfdetect.fewshot.new_types.tagging import Detector
from sfdetect.files import PathLike
from sfdetect.model.cnn import Cnn
from sfdetect.model.storage import load_model
from sfdetect.project import Project
from sfdetect.project.folder import fingerprint
from sfdetect.project.inputs import load_texts
from sfdetect.project.layout import MODEL, MODEL_FILE
from sfdetect.project.type_definitions import (
    DEFINITIONS_FILE,
    LONGEST_EXAMPLE,
    MOST_EXAMPLES,
    Definition,
    checked_definition,
    checked_name,
    read_definitions,
    refuse_clash,
    write_definition,
)
from sfdetect.situations import describe
from sfdetect.speaker.answers import AnswerStore
from sfdetect.text import words

logger = logging.getLogger(__name__)


class ListedType(NamedTuple):
    name: str
    examples: int | None
    """How many a new type was given. None for a type that the network was trained on."""
    description: str


def add_type(
    project: PathLike,
    name: str,
    examples: Iterable[str],
    description: str = "",
    *,
    overwrite: bool = False,
) -> str:
    """Teach the project a type, and give its name as outputs will spell it."""
    project, name = Project.of(project), checked_name(name)
    definition = checked_definition(examples, description, "this one")
    with project.locked():
        definitions = read_definitions(project)
        if name in definitions and not overwrite:
            raise InputError(f"The type {name} was added before. Use --replace to change it.")
        others = set(AnswerStore(project).type_names) - ({name} & definitions.keys())
        refuse_clash(name, sorted(others))
        if not project.path(MODEL, MODEL_FILE).exists():
            write_definition(project, name, definition)  # The first training learns it.
            return name
        model = load_model(project.path(MODEL))
        # Learnt before anything is written, so that a type that fails leaves no trace.
        detectors = _learnt(project, model, definitions | {name: definition})
        write_definition(project, name, definition)
        save_detectors(detectors, model, project.path(MODEL))
    return name


def remove_type(project: Project, name: str) -> None:
    """Forget a new type and its examples. Speakers' answers about it are kept."""
    name = checked_name(name)
    with project.locked():
        if name not in (definitions := read_definitions(project)):
            raise InputError(
                f"{name} is not a type that `types add` made, so it cannot be removed. "
                f"The added types are: {', '.join(definitions) or 'none'}."
            )
        write_definition(project, name, None)
        if project.path(MODEL, MODEL_FILE).exists():
            model = load_model(project.path(MODEL))
            kept = {other: one for other, one in _stored(project, model).items() if other != name}
            save_detectors(kept, model, project.path(MODEL))


def list_types(project: Project) -> list[ListedType]:
    added = read_definitions(project)
    return [
        ListedType(name, len(added[name].examples), added[name].description)
        if name in added
        else ListedType(name, None, describe(name).description)
        for name in AnswerStore(project).type_names
    ]


def ensure_detectors(project: Project, model: Cnn) -> dict[str, Detector]:
    """The project's new types, first learnt again if their examples or the model have changed."""
    definitions, stored = read_definitions(project), _stored(project, model)
    wanted = {name: _inputs(model, one) for name, one in definitions.items()}
    if wanted == {name: one.inputs for name, one in stored.items()}:
        return stored
    with project.locked():
        detectors = _learnt(project, model, read_definitions(project))
        save_detectors(detectors, model, project.path(MODEL))
    return detectors


def _inputs(model: Cnn, definition: Definition) -> str:
    return fingerprint([model.card.training["inputs"], definition])


def _stored(project: Project, model: Cnn) -> dict[str, Detector]:
    """Nothing if the files are damaged or belong to an earlier model: they can be made again."""
    try:
        return load_detectors(model, project.path(MODEL))
    except NewerModelError:
        raise
    except ModelError:
        return {}


def _learnt(
    project: Project, model: Cnn, definitions: Mapping[str, Definition]
) -> dict[str, Detector]:
    """A detector for each type. Those that are up to date stay exactly as they are."""
    if clashing := sorted(definitions.keys() & set(model.card.type_names)):
        raise InputError(
            f"The English corpus and {DEFINITIONS_FILE} both have the type {clashing[0]}. "
            f"Run `sfdetect types remove {clashing[0]}` to keep the corpus's."
        )
    detectors = _stored(project, model)
    stale = {
        name: one
        for name, one in definitions.items()
        if name not in detectors or detectors[name].inputs != _inputs(model, one)
    }
    if stale:
        from sfdetect.fewshot.new_types.learning import TypeLearner
        from sfdetect.fewshot.new_types.metric import learn_metric

        logger.info("Learning %s from examples.", ", ".join(stale))
        learner = TypeLearner(model, load_texts(project), learn_metric(model))
        for name, one in stale.items():
            detector = learner.learn(name, _with_confirmed(project, name, one))
            detectors[name] = replace(detector, inputs=_inputs(model, one))
    return {name: detectors[name] for name in sorted(definitions)}


def _with_confirmed(project: Project, name: str, definition: Definition) -> Definition:
    """Messages that speakers gave the type are examples too, unless drawn to measure the model."""
    verdicts = AnswerStore(project).verdicts().values()
    texts = [one.message.text for one in verdicts if one.labels.get(name) and not one.random]
    # Brackets in these are the sender's, not marks.
    confirmed = [
        " ".join(text.replace("[", " ").replace("]", " ").split())
        for text in texts
        if len(text) <= LONGEST_EXAMPLE and words(text)
    ]
    examples = tuple(dict.fromkeys([*definition.examples, *confirmed]))
    return replace(definition, examples=examples[:MOST_EXAMPLES])
