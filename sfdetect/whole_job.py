"""The whole job in one go: train, tag and report."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sfdetect.files import refuse_replacing
from sfdetect.pipeline.method import Method
from sfdetect.pipeline.own_predictions import ensure_eval_predictions, tag_own_messages
from sfdetect.pipeline.starting import init, keep_in, make_private
from sfdetect.pipeline.tagging import Summary
from sfdetect.pipeline.training import train
from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.inputs import text_files
from sfdetect.project.layout import PREDICTIONS, WORKBOOK
from sfdetect.resources import data_path
from sfdetect.web.report import MESSAGES_FILE, REPORT_FILE, write_report

logger = logging.getLogger(__name__)


def start_or_extend(folder: Path, texts: Sequence[Path], **inputs: Any) -> Project:
    """Like `init`, but a project that is already there goes on learning from its earlier text."""
    earlier = text_files(Project(folder)) if (folder / SETTINGS_FILE).exists() else []
    named = {file.resolve() for file in texts}
    if kept := [file for file in earlier if file.resolve() not in named]:
        logger.info(
            "The project also keeps learning from %s. Its results will cover only %s.",
            ", ".join(file.name for file in kept),
            texts[0].name,
        )
    return init(folder, texts=[*texts, *kept], **inputs)


def run(project: Project, *, light: bool | None = None, seed: int = 0) -> Summary:
    """Leave the predictions, a workbook and both reports in the project's folder."""
    for name in (PREDICTIONS, WORKBOOK):
        refuse_replacing(project.path(name), project.input_paths())
    train(project, light=light, seed=seed)
    summary = tag_own_messages(project, Method(), workbook=True)
    _write_reports(project, REPORT_FILE, MESSAGES_FILE)
    return summary


def refresh_reports(project: Project, messages: bool) -> Path:
    """Write one of the project's two pages, and keep the other in step if it is there."""
    ensure_eval_predictions(project)
    wanted, other = (MESSAGES_FILE, REPORT_FILE) if messages else (REPORT_FILE, MESSAGES_FILE)
    _write_reports(project, wanted, *[other] if project.path(other).exists() else [])
    return project.path(wanted)


def _write_reports(project: Project, *names: str) -> None:
    for name in names:
        results, messages = project.path(PREDICTIONS), name == MESSAGES_FILE
        write_report(results, project.path(name), project=project, messages=messages)


def start_demo(folder: Path) -> Project:
    """A project on the invented Haitian Creole messages."""
    make_private(folder)
    messages, dictionary, reference, _ = (
        keep_in(folder, data_path("demo", name))
        for name in ("messages.csv", "dictionary.tsv", "reference.csv", "README.md")
    )
    return init(
        folder,
        language="hat",
        texts=[messages],
        dictionaries=[dictionary],
        eval=messages,
        reference=reference,
        country="HT",
    )
