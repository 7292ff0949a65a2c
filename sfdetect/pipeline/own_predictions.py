"""The project's `predictions.jsonl`, which `score` and `report` read by default."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

from sfdetect import __version__
from sfdetect.errors import ProjectError
from sfdetect.files import write_text
from sfdetect.pipeline.method import Method
from sfdetect.pipeline.tagging import Summary, messages_for, tag_file
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.folder import fingerprint
from sfdetect.project.layout import INTERNAL, MODEL, MODEL_FILE, PREDICTIONS, WORKBOOK

logger = logging.getLogger(__name__)

_LAST_RUN = f"{INTERNAL}/predictions.json"
_SWAYING = ("*.toml", "*.json", "*.tsv", "keywords", "speaker", PREDICTIONS)


def tag_own_messages(
    project: Project, method: Method, scheduler: str | None = None, workbook: bool = False
) -> Summary:
    """Once the project has the `workbook`, it is kept in step."""
    copies = [project.path(WORKBOOK)] if workbook or project.path(WORKBOOK).exists() else []
    messages, output = messages_for(project.root), project.path(PREDICTIONS)
    summary = tag_file(project.root, messages, output, method, scheduler=scheduler, copies=copies)
    last = {"method": asdict(method), "model": _model(project), "inputs": _inputs(project)}
    write_text(project.path(_LAST_RUN), json.dumps(last))
    return summary


def ensure_eval_predictions(project: Project) -> Path:
    """The file, brought up to date by the method last asked for since the last training."""
    path = project.path(_LAST_RUN)
    last = json.loads(path.read_bytes()) if path.exists() else {}
    is_same_model = last.get("model") == _model(project)
    method = Method(**last["method"]) if is_same_model else Method()
    if method != Method():
        logger.warning(
            "These results are those of `predict %s`, the last run. For the usual ones, run a "
            "plain `sfdetect predict`.",
            method,
        )
    if not is_same_model or last["inputs"] != _inputs(project):
        tag_own_messages(project, method)
    return project.path(PREDICTIONS)


def reference_file(project: Project) -> Path:
    if not project.settings.reference:
        raise ProjectError(
            "This project has no reference. Run `sfdetect score PREDICTIONS REFERENCE`, or set "
            f"eval and reference in {SETTINGS_FILE}."
        )
    return project.input(project.settings.reference)


def _model(project: Project) -> str:
    return fingerprint(project.path(MODEL, MODEL_FILE))


def _inputs(project: Project) -> str:
    own = [file for pattern in _SWAYING for file in sorted(project.root.glob(pattern))]
    return fingerprint([__version__, *project.input_paths(), *own])
