"""Writing a project's CNN out for use elsewhere."""

import shutil
from dataclasses import replace

from sfdetect.errors import OutputError
from sfdetect.fewshot.new_types.stage import ensure_detectors
from sfdetect.fewshot.new_types.storage import save_detectors
from sfdetect.files import PathLike, as_path, refuse_replacing, replacing
from sfdetect.model.storage import save_model
from sfdetect.pipeline.current import current_model
from sfdetect.pipeline.tagger import EXPORTED_PLACES
from sfdetect.places.stage import ensure_places
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.layout import MODEL


def export(project: PathLike, folder: PathLike) -> None:
    """The CNN alone, and the places. It needs no teacher and no torch, and holds no message."""
    project, folder = Project.of(project), as_path(folder)
    if (folder / SETTINGS_FILE).exists():
        raise OutputError(f"{folder} is a project. Export to a folder of its own.")
    refuse_replacing(folder, [project.path(MODEL)])
    refuse_replacing(folder / EXPORTED_PLACES, project.input_paths())
    model = current_model(project)
    if places := ensure_places(project):
        with replacing(folder / EXPORTED_PLACES) as partial:
            shutil.copyfile(places, partial)
    save_detectors(ensure_detectors(project, model), model, folder)
    save_model(replace(model, card=replace(model.card, cascade=None)), folder)
