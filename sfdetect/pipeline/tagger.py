"""Opening a project or an exported model for tagging."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from sfdetect.errors import InputError, ProjectError
from sfdetect.fewshot.new_types.stage import ensure_detectors
from sfdetect.fewshot.new_types.storage import load_detectors
from sfdetect.fewshot.new_types.tagging import WithNewTypes
from sfdetect.files import PathLike, as_path
from sfdetect.model.cnn import Cnn
from sfdetect.model.storage import load_model
from sfdetect.project import Project, project_at
from sfdetect.project.layout import MODEL
from sfdetect.records import Frame, Predictions
from sfdetect.speaker.amendment import WithAnswers

if TYPE_CHECKING:
    from sfdetect.places.finder import PlaceFinder

MODELS = ("cascade", "cnn", "keywords")
EXPORTED_PLACES = "places.tsv"

Amendment = Callable[[Predictions], Predictions]


class Predictor(Protocol):
    def predict(self, texts: Iterable[str]) -> Predictions: ...


@dataclass(repr=False, eq=False)
class Model:
    """A model with all that its project adds, such as places and a speaker's answers."""

    base: Predictor
    amendments: Sequence[Amendment]
    opened_as: tuple[Path, str | None, str | None]
    """The arguments of `load`."""

    @cached_property
    def type_names(self) -> tuple[str, ...]:
        return self.predict([]).type_names

    def predict(self, texts: Iterable[str | None]) -> Predictions:
        """A result for each text, in order. No result depends on the other texts."""
        predictions = self.base.predict(_as_texts(texts))
        for amend in self.amendments:
            predictions = amend(predictions)
        return predictions

    def __repr__(self) -> str:
        return f"<sfdetect.Model from {self.opened_as[0]}: {', '.join(self.type_names)}>"

    def __reduce__(self) -> tuple:
        """Another process opens the folder for itself."""
        return load, self.opened_as


def _as_texts(given: Iterable[object]) -> list[str]:
    if isinstance(given, str | bytes):
        raise TypeError("predict takes a list of texts. For one text, pass [text].")
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        raise TypeError('predict takes a list of texts. Pass one column, such as table["text"].')
    texts: list = list(given)
    if set(map(type, texts)) - {str}:
        for row, text in enumerate(texts):
            # An empty cell is None, NaN or NA, according to the library that read it.
            if not isinstance(text, str) and str(text) not in ("None", "nan", "<NA>"):
                raise TypeError(f"Text {row + 1} is of type {type(text).__name__}. Make it a str.")
            texts[row] = str(text) if isinstance(text, str) else ""
    return texts


def load(path: PathLike, model: str | None = None, aggregate: str | None = None) -> Model:
    """Open a project, or a folder that `export` wrote, without training anything.

    `model` is `cascade`, `cnn` or `keywords`. The default is the most accurate that there is.
    `aggregate` is `threshold`, `top-k` or `mean`. The default is the preset's way.
    """
    path = as_path(path)
    if model not in (None, *MODELS):
        raise InputError(f"There is no model {model}. Use one of: {', '.join(MODELS)}.")
    project = project_at(path)
    if project is None:
        places = path / EXPORTED_PLACES
        has_places, find_places = places.exists(), lambda: places
    else:
        has_places = bool(project.settings.gazetteer or project.settings.country)
        find_places = partial(_project_places, project)
    base = _base(path, project, model)
    if aggregate:
        if not isinstance(base, Cnn):
            raise InputError("The keyword model has no scores to aggregate. Leave out --aggregate.")
        base = replace(base, card=replace(base.card, aggregate=aggregate))
    amendments: list[Amendment] = []
    if isinstance(base, Cnn):
        base.warm_up()
        detectors = ensure_detectors(project, base) if project else load_detectors(base, path)
        amendments.append(WithNewTypes(base, detectors))
    if project:
        amendments.append(WithAnswers(project))
    if has_places:
        amendments.append(partial(_with_places, cache(lambda: _finder(find_places()))))
    return Model(base, amendments, (path.resolve(), model, aggregate))


def _base(path: Path, project: Project | None, model: str | None) -> Predictor:
    if model == "keywords":
        if project is None:
            raise ProjectError(f"{path} holds only the CNN. Use the project for --model keywords.")
        from sfdetect.keywords.model import load_keyword_model

        return load_keyword_model(project)
    cnn = load_model(project.path(MODEL) if project else path)
    if model == "cnn" or (model is None and not cnn.card.cascade):
        return cnn
    if not cnn.card.cascade:
        raise ProjectError(
            "This model has no teachers to consult. Use --model cnn, or train with source D."
        )
    from sfdetect.teachers.cascade import with_teachers

    return with_teachers(cnn)


def _project_places(project: Project) -> Path:
    from sfdetect.places.stage import ensure_places

    return ensure_places(project) or project.path(EXPORTED_PLACES)


def _finder(places: Path) -> "PlaceFinder":
    from sfdetect.places.finder import PlaceFinder

    return PlaceFinder.load(places)


def _with_places(finder: Callable[[], "PlaceFinder"], predictions: Predictions) -> Predictions:
    def explain(amended: Predictions) -> list[tuple[Frame, ...]]:
        explained, find = predictions.explain(amended), finder().find
        for text, frames in zip(amended.texts, explained, strict=True):
            if frames and (place := find(text)):
                for frame in frames:
                    frame.place = place
        return explained

    return replace(predictions, explain=explain)
