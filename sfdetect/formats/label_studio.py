"""Label Studio: tasks and their labelling set-up out, annotations back in."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sfdetect import __version__
from sfdetect.errors import InputError
from sfdetect.files import write_text
from sfdetect.formats.cells import as_text
from sfdetect.formats.detect import is_json
from sfdetect.formats.parsers.json_documents import json_values
from sfdetect.formats.source import open_source
from sfdetect.formats.tables import Table
from sfdetect.situations import describe

_CONTROL = {"from_name": "types", "to_name": "text", "type": "choices"}
_SEVERAL_CHOICES = re.compile(r"""\s*\{\s*["']choices["']\s*:(.*)\}\s*""", re.DOTALL)


def write_tasks(path: Path, messages: Iterable[tuple[str, str, Sequence[str]]]) -> None:
    """A task for each id, text and suggested types. Label Studio numbers tasks anew."""
    tasks = [
        {
            "data": {"text": text, "message_id": id},
            "predictions": [
                {
                    "model_version": f"sfdetect-{__version__}",
                    "result": [_CONTROL | {"value": {"choices": list(types)}}] if types else [],
                }
            ],
        }
        for id, text, types in messages
    ]
    write_text(path, json.dumps(tasks, ensure_ascii=False, indent=1) + "\n")


def labelling_setup(type_names: Sequence[str]) -> str:
    """The XML that a Label Studio project needs to show these tasks."""
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Text", name="text", value="$text")
    choices = ElementTree.SubElement(view, "Choices", name="types", toName="text")
    choices.set("choice", "multiple")
    for name in type_names:
        ElementTree.SubElement(choices, "Choice", value=name, hint=describe(name).description)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def read_annotations(path: Path) -> Table | None:
    """A full JSON export as a labelled table, or None for any other file.

    Skipped tasks and predictions are left out. A row's line is its task's place in the file.
    """
    with open_source(path) as source:
        tasks = [task for _, task in json_values(source)] if is_json(source) else []
    if not any(isinstance(task, dict) and "data" in task for task in tasks):
        return None
    table = Table(str(path), ["id", "text", "annotator", "types"], [], [])
    for number, task in enumerate(tasks, 1):
        try:
            rows = list(_rows(task))
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"{path}: task {number} is not as Label Studio writes it. Export the project "
                "again, as JSON."
            ) from error
        table.rows += rows
        table.lines += [number] * len(rows)
    return table


def _rows(task: Any) -> Iterator[list[str]]:
    data = task["data"]
    annotations = task.get("annotations") or []
    for annotation in sorted(annotations, key=lambda one: one.get("updated_at") or ""):
        if annotation.get("was_cancelled"):
            continue
        results = [part for part in annotation["result"] if part["type"] == "choices"]
        # In a set-up of the user's own making, the list of types may have another name.
        ours = [part for part in results if part["from_name"] == "types"] or results
        types = ", ".join(name for part in ours for name in part["value"]["choices"])
        annotator = annotation.get("completed_by")
        annotator = annotator["id"] if isinstance(annotator, dict) else annotator
        yield list(map(as_text, [data.get("message_id"), data.get("text"), annotator, types]))


def plain_choices(cell: str) -> str:
    """The CSV and JSON-MIN exports wrap several choices as `{"choices": [...]}`."""
    return wrapped[1] if (wrapped := _SEVERAL_CHOICES.fullmatch(cell)) else cell
