"""Word sheets: questions out to a speaker, and verdicts back in."""

import logging
import re
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.detect import is_xml, table_sheets
from sfdetect.formats.dictionaries import read_dictionary
from sfdetect.formats.headings import count_expected
from sfdetect.formats.language_codes import language_name
from sfdetect.formats.replies import optional_column, yes_or_no
from sfdetect.formats.source import open_source
from sfdetect.formats.tables import Table, read_table, write_table
from sfdetect.project import Project
from sfdetect.project.speaker_words import WordVerdict, read_words
from sfdetect.speaker.answers import Recorded
from sfdetect.speaker.outgoing import SHEET_SUFFIXES, check_output
from sfdetect.speaker.words import WordQuestion, by_pair, pairs_in, record_words

logger = logging.getLogger(__name__)

HEADER = ("task", "english", "target", "suggested", "correct", "sense", "example")
_VERDICT_NAMES = ("correct", "verdict")
_TASKS = {"translate": "translate", "explain": "give the English", "check": "yes or no?"}
# Excel's plain CSV writes a question mark for each letter that its code page lacks.
_LOST_LETTERS = re.compile(r"\?[?\w]")


def check_word_sheet(project: Project, path: Path) -> None:
    """Refuse a path where a new sheet would replace answers."""

    def is_imported() -> bool:
        return by_pair(read_verdicts(project, path)).keys() <= by_pair(read_words(project)).keys()

    check_output(project, path, SHEET_SUFFIXES, is_imported)


def write_word_sheet(path: Path, questions: list[WordQuestion]) -> None:
    """The rows of each task stand together, so that the speaker changes job only twice."""
    by_task = sorted(questions, key=lambda one: list(_TASKS).index(one.task))
    write_table(path, HEADER, map(_row, by_task))


def _row(question: WordQuestion) -> tuple[str, ...]:
    # A guess has a column of its own, so a row with both sides filled is always a person's word.
    english, guess = ("", question.english) if question.task == "check" else (question.english, "")
    task = _TASKS[question.task]
    return task, english, question.target, guess, "", question.sense, question.example


def import_words(project: Project, path: Path) -> Recorded:
    """Store every verdict in a file, or none if a row is bad."""
    verdicts = read_verdicts(project, path)
    if not verdicts:
        logger.warning("%s holds no answers yet.", path)
    return record_words(project, verdicts)


def read_verdicts(project: Project, path: Path) -> list[WordVerdict]:
    """From a word sheet, or from anything that can serve as a dictionary."""
    language = project.settings.language
    if _is_sheet(path):
        return _sheet_verdicts(read_table(path, (*HEADER, *_VERDICT_NAMES)), language)
    return [verdict for pair in read_dictionary(path, language) for verdict in pairs_in(*pair)]


def _is_sheet(path: Path) -> bool:
    """Told by the header alone: a bad row must not get a sheet read as a plain word list."""
    with open_source(path) as source:
        sheets = [] if is_xml(source) else table_sheets(source, HEADER)
    return any(
        count_expected(sheet.header, ("english", "target"))
        and count_expected(sheet.header, ("task", "suggested", *_VERDICT_NAMES))
        for sheet in sheets
    )


def _sheet_verdicts(table: Table, language: str) -> list[WordVerdict]:
    verdicts = []
    for line, english, target, guess, said in zip(
        table.lines,
        table.column("english"),
        table.column("target", language, language_name(language)),
        optional_column(table, "suggested"),
        optional_column(table, *_VERDICT_NAMES),
        strict=True,
    ):
        where = f"{table.name} line {line}"
        correct = yes_or_no(said, where)
        if _LOST_LETTERS.search(target):
            raise InputError(
                f'{where} has "{target.strip()[:40]}", which seems to have lost its letters. '
                'Save the sheet as .xlsx or "CSV UTF-8", and leave unknown words empty.'
            )
        if not guess.strip():
            verdicts += pairs_in(english, target, correct is not False)
        elif correct is None and english.strip().lower() in ("yes", "no"):
            raise InputError(f'{where} has "{english}" under english. Move it under correct.')
        else:
            verdicts += WordQuestion("check", guess, target).verdicts(english, correct)
    return verdicts
