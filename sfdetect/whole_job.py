"""The whole job in one go: train, tag and report."""

from pathlib import Path

from sfdetect.files import refuse_replacing
from sfdetect.pipeline.own_predictions import tag_own_messages
from sfdetect.pipeline.starting import init, keep_in, make_private
from sfdetect.pipeline.tagging import Method, Summary
from sfdetect.pipeline.training import train
from sfdetect.project import Project
from sfdetect.project.layout import PREDICTIONS
from sfdetect.resources import data_path
from sfdetect.web.report import MESSAGES_FILE, REPORT_FILE, write_report

WORKBOOK = "predictions.xlsx"


def run(project: Project, *, light: bool | None = None, seed: int = 0) -> Summary:
    """Leave the predictions, a workbook and both reports in the project's folder."""
    for name in (PREDICTIONS, WORKBOOK):
        refuse_replacing(project.path(name), project.input_paths())
    train(project, light=light, seed=seed)
    summary = tag_own_messages(project, Method(), copies=[project.path(WORKBOOK)])
    for name, messages in ((REPORT_FILE, False), (MESSAGES_FILE, True)):
        write_report(
            project.path(PREDICTIONS), project.path(name), project=project, messages=messages
        )
    return summary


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
