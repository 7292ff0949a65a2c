"""Find needs and incidents in disaster messages written in a language with no labelled data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sfdetect.errors import SfdetectError
    from sfdetect.evaluation.scores import score
    from sfdetect.fewshot.new_types import add_type
    from sfdetect.keywords.stages import bootstrap, build_keywords, distant, embed
    from sfdetect.pipeline.exporting import export
    from sfdetect.pipeline.starting import init
    from sfdetect.pipeline.tagger import Model, load
    from sfdetect.pipeline.training import train
    from sfdetect.project import Project
    from sfdetect.records import Evidence, Frame, Place, Prediction, Predictions

__version__ = "0.2.0"

# Imported on first use, so that `import sfdetect` and `--help` stay quick.
_HOMES = {
    "Evidence": "records",
    "Frame": "records",
    "Model": "pipeline.tagger",
    "Place": "records",
    "Prediction": "records",
    "Predictions": "records",
    "Project": "project",
    "SfdetectError": "errors",
    "add_type": "fewshot.new_types",
    "bootstrap": "keywords.stages",
    "build_keywords": "keywords.stages",
    "distant": "keywords.stages",
    "embed": "keywords.stages",
    "export": "pipeline.exporting",
    "init": "pipeline.starting",
    "load": "pipeline.tagger",
    "score": "evaluation.scores",
    "train": "pipeline.training",
}
__all__ = [
    "Evidence",
    "Frame",
    "Model",
    "Place",
    "Prediction",
    "Predictions",
    "Project",
    "SfdetectError",
    "add_type",
    "bootstrap",
    "build_keywords",
    "distant",
    "embed",
    "export",
    "init",
    "load",
    "score",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sfdetect' has no attribute '{name}'")
    return getattr(import_module(f"sfdetect.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
