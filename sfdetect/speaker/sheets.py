"""Review sheets: messages out to a speaker, and answers back in."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.files import write_text
from sfdetect.formats import label_studio
from sfdetect.formats.labelled import TYPES_NAMES
from sfdetect.formats.layout import ID_NAMES, TEXT_NAMES
from sfdetect.formats.replies import listed_types, optional_column, yes_or_no
from sfdetect.formats.tables import Table, read_table, write_table
from sfdetect.project import Project
from sfdetect.project.inputs import load_messages
from sfdetect.speaker.answers import Answer, AnswerStore, Recorded, text_key
from sfdetect.speaker.lookup import MessageLookup
from sfdetect.speaker.outgoing import SHEET_SUFFIXES, check_output
from sfdetect.speaker.selection import Question

logger = logging.getLogger(__name__)

HEADER = ("id", "text", "suggested", "correct", "types")
# Label Studio's tables have an `id` of their own beside ours.
_ID_NAMES = ("message id", "id", *ID_NAMES)
_SPEAKER_NAMES = ("speaker", "annotator")
_EXPECTED = (*HEADER, *_ID_NAMES, *TEXT_NAMES, *TYPES_NAMES)


def check_review_sheet(project: Project, path: Path) -> None:
    """Refuse a path where a new sheet would replace answers."""
    check_output(project, path, (*SHEET_SUFFIXES, ".json"), lambda: _is_imported(project, path))


def write_review_sheet(project: Project, path: Path, questions: list[Question]) -> None:
    """Write a sheet or, to a .json file, Label Studio tasks with their set-up beside them."""
    if path.suffix.lower() == ".json":
        label_studio.write_tasks(path, [(one.id, one.text, one.suggested) for one in questions])
        setup = path.with_suffix(".label-studio.xml")
        write_text(setup, label_studio.labelling_setup(AnswerStore(project).type_names))
        logger.info("Paste %s into Label Studio's labelling interface.", setup)
    else:
        rows = [(one.id, one.text, " ".join(one.suggested), "", "") for one in questions]
        write_table(path, HEADER, rows)


def import_review(
    project: Project, path: Path, speaker: str = "", types: Sequence[str] | None = None
) -> Recorded:
    """Store every answer in a file, or none if a row is bad. `types` are those that were judged."""
    answers = read_answers(project, path, speaker, types)
    if not answers:
        logger.warning("%s holds no answers yet.", path)
    return AnswerStore(project).record_all(answers)


def read_answers(
    project: Project, path: Path, speaker: str = "", types: Sequence[str] | None = None
) -> list[Answer]:
    """From a review sheet, a Label Studio export or a labelled table."""
    type_names = AnswerStore(project).type_names
    offered = listed_types(",".join(types or ()), type_names, "--types") or ()
    tasks = label_studio.read_annotations(path)
    table = tasks or read_table(path, _EXPECTED)
    ids, texts = optional_column(table, *_ID_NAMES), optional_column(table, *TEXT_NAMES)
    if not any(map(table.has, TEXT_NAMES)):
        table.column("id", *_ID_NAMES)
    places = [f"{table.name} {'task' if tasks else 'line'} {line}" for line in table.lines]
    is_sheet = table.has("suggested") or table.has("correct")
    replies = (_sheet_replies if is_sheet else _table_replies)(table, places, type_names)
    lookup = MessageLookup(load_messages(project))
    rows = zip(places, ids, texts, optional_column(table, *_SPEAKER_NAMES), replies, strict=True)
    answers = [
        Answer(lookup.find(id, text, where), own.strip() or speaker, *reply, offered)
        for where, id, text, own, reply in rows
        if reply
    ]
    if answers and (blank := replies.count(None)):
        logger.info("Rows without an answer: %s.", f"{blank:,}")
    return answers if is_sheet or tasks else _merged(answers)


_Reply = tuple[tuple[str, ...], bool, tuple[str, ...] | None] | None
"""The suggested types, whether they are correct, and the listed ones; or no answer."""


def _sheet_replies(table: Table, places: list[str], type_names: Sequence[str]) -> list[_Reply]:
    columns = table.column("suggested"), table.column("correct")
    replies: list[_Reply] = []
    for where, shown, said, typed in zip(
        places, *columns, optional_column(table, *TYPES_NAMES), strict=True
    ):
        suggested = listed_types(shown, type_names, where) or ()
        correct, types = yes_or_no(said, where), listed_types(typed, type_names, where)
        if correct and suggested and types is not None and not set(types) >= set(suggested):
            raise InputError(
                f'{where} says yes to "{shown.strip()}" but lists "{typed.strip()}". Write no '
                "and list all of the right types, or leave the types empty."
            )
        is_blank = correct is None and types is None
        replies.append(None if is_blank else (suggested, bool(correct), types))
    return replies


def _table_replies(table: Table, places: list[str], type_names: Sequence[str]) -> list[_Reply]:
    """In a labelled table, an empty cell means that the message has no type."""
    cells = list(map(label_studio.plain_choices, table.column(*TYPES_NAMES)))
    if cells and not "".join(cells).strip() and not table.has("annotator"):
        raise InputError(
            f"{table.name} has nothing under types. Fill them in; if no message has any, "
            "write none."
        )
    return [
        ((), False, listed_types(cell, type_names, where) or ())
        for where, cell in zip(places, cells, strict=True)
    ]


def _merged(answers: list[Answer]) -> list[Answer]:
    """A labelled table may give a message a row for each of its types."""
    merged: dict[tuple[str, str], Answer] = {}
    for answer in answers:
        earlier = merged.setdefault(key := (text_key(answer.message.text), answer.speaker), answer)
        merged[key] = replace(answer, types=(*(earlier.types or ()), *(answer.types or ())))
    return list(merged.values())


def _is_imported(project: Project, path: Path) -> bool:
    def said(answer: Answer) -> tuple:
        labels = answer.labels
        return text_key(answer.message.text), frozenset(filter(labels.get, labels))

    return set(map(said, read_answers(project, path))) <= set(
        map(said, AnswerStore(project).history())
    )
