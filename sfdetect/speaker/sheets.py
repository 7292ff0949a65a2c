"""Review sheets: messages out to a speaker, and answers back in."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.files import write_text
from sfdetect.formats import label_studio
from sfdetect.formats.headings import count_expected
from sfdetect.formats.labelled import TYPES_NAMES
from sfdetect.formats.layout import ID_NAMES, TEXT_NAMES
from sfdetect.formats.outputs.result_tables import SCORE_PREFIX
from sfdetect.formats.replies import BadRows, listed_types, optional_column, yes_or_no
from sfdetect.formats.tables import Table, read_table, write_table
from sfdetect.formats.writers.workbooks import Form
from sfdetect.project import Project
from sfdetect.project.inputs import load_messages
from sfdetect.speaker.answers import AnswerStore
from sfdetect.speaker.guide import MESSAGES, guide
from sfdetect.speaker.incoming import Kind, kind_of
from sfdetect.speaker.lookup import MessageLookup
from sfdetect.speaker.outgoing import SHEET_SUFFIXES, check_output
from sfdetect.speaker.records import Answer, Recorded, text_key
from sfdetect.speaker.selection import Question

logger = logging.getLogger(__name__)

HEADER = ("id", "text", "suggested", "correct", "types")
_WIDTHS = {"text": 80, "suggested": 22, "correct": 11, "types": 26}
_FRACTION = re.compile(r"0[.,]\d{2,}")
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
        form = Form(_WIDTHS, {"correct": ("yes", "no")}, guide(project, MESSAGES))
        write_table(path, HEADER, rows, form)


def import_review(
    project: Project, path: Path, speaker: str = "", types: Sequence[str] | None = None
) -> Recorded:
    """Store every answer in a file, or none if a row is bad. `types` are those that were judged."""
    answers = _read_answers(project, path, speaker, types)
    if not answers:
        logger.warning("%s holds no answers yet.", path)
    return AnswerStore(project).record_all(answers)


def undo_review(project: Project, path: Path, speaker: str = "") -> int:
    """Take back a file's answers, and count them. Those that they replaced stand again."""
    return AnswerStore(project).undo_all(_read_answers(project, path, speaker, undoing=True))


def _read_answers(
    project: Project,
    path: Path,
    speaker: str = "",
    types: Sequence[str] | None = None,
    undoing: bool = False,
) -> list[Answer]:
    """From a review sheet, a Label Studio export or a labelled table."""
    type_names = AnswerStore(project).type_names
    offered = listed_types(",".join(types or ()), type_names, "--types") or ()
    tasks = label_studio.read_annotations(path)
    if not tasks and kind_of(path, project.settings.language) is Kind.WORD_SHEET:
        raise InputError(f"{path}: This is a word sheet; use `sfdetect keywords import`.")
    table = tasks or read_table(path, _EXPECTED)
    is_sheet = table.has("suggested") or table.has("correct")
    if not (undoing or is_sheet or table.has("annotator")) and _is_predicted(table, type_names):
        raise InputError(
            f"{path} is an output of `predict`, so its types are the model's guesses. If "
            "a person has corrected it, copy the rows that they checked to a new file with only "
            "the columns id, text and types, and import that."
        )
    ids, texts = optional_column(table, *_ID_NAMES), optional_column(table, *TEXT_NAMES)
    if not any(map(table.has, TEXT_NAMES)):
        table.column("id", *_ID_NAMES)
    replies = _sheet_cells(table) if is_sheet else _table_cells(table)
    lookup = MessageLookup(load_messages(project))
    speakers = optional_column(table, *_SPEAKER_NAMES)
    answers, bad_rows = [], BadRows()
    for line, id, text, own, cells in zip(table.lines, ids, texts, speakers, replies, strict=True):
        where = f"{table.name} {'task' if tasks else 'line'} {line}"
        with bad_rows.noting():
            suggested, correct, listed = _reply(*cells, type_names, where)
            if not is_sheet:
                listed = listed or ()  # In a labelled table, an empty cell means no type.
            if correct is not None or listed is not None:
                message, who = lookup.find(id, text, where), own.strip() or speaker
                answers.append(Answer(message, who, suggested, bool(correct), listed, offered))
    bad_rows.refuse()
    if answers and (blank := len(table.rows) - len(answers)):
        logger.info("Rows without an answer: %s.", f"{blank:,}")
    return answers if is_sheet or tasks else _merged(answers)


def _is_predicted(table: Table, type_names: Sequence[str]) -> bool:
    """A team's own table may have a priority too, but as a word or a rank."""
    scores = (SCORE_PREFIX + name for name in type_names)
    return (
        any(map(table.has, scores))
        or all(map(table.has, ("DocumentID", "Confidence")))
        or count_expected(table.header, ("unread", "evidence", "gloss", "scores", "frames")) > 1
        or any(map(_FRACTION.fullmatch, optional_column(table, "priority")))
    )


def _sheet_cells(table: Table) -> Iterable[tuple[str, str, str]]:
    shown, said = table.column("suggested"), table.column("correct")
    return zip(shown, said, optional_column(table, *TYPES_NAMES), strict=True)


def _table_cells(table: Table) -> Iterable[tuple[str, str, str]]:
    cells = list(map(label_studio.plain_choices, table.column(*TYPES_NAMES)))
    if cells and not "".join(cells).strip() and not table.has("annotator"):
        raise InputError(
            f"{table.name} has nothing under types. Fill them in; if no message has any, "
            "write none."
        )
    return (("", "", cell) for cell in cells)


def _reply(
    shown: str, said: str, typed: str, type_names: Sequence[str], where: str
) -> tuple[tuple[str, ...], bool | None, tuple[str, ...] | None]:
    """The suggested types, whether they are correct, and the listed ones."""
    suggested = listed_types(shown, type_names, where) or ()
    correct, types = yes_or_no(said, where), listed_types(typed, type_names, where)
    if correct and suggested and types is not None and not set(types) >= set(suggested):
        raise InputError(
            f'{where} says yes to "{shown.strip()}" but lists "{typed.strip()}". Write no '
            "and list all of the right types, or leave the types empty."
        )
    return suggested, correct, types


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

    return set(map(said, _read_answers(project, path))) <= set(
        map(said, AnswerStore(project).standing())
    )
