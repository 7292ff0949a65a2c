"""Word sheets: questions out to a speaker, and verdicts back in."""

import logging
import re
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.dictionaries import read_dictionary
from sfdetect.formats.language_codes import language_name
from sfdetect.formats.replies import BadRows, optional_column, yes_or_no
from sfdetect.formats.tables import read_table, write_table
from sfdetect.formats.writers.workbooks import Form
from sfdetect.project import Project
from sfdetect.project.speaker_words import WordVerdict, read_words
from sfdetect.speaker.guide import WORDS, guide
from sfdetect.speaker.incoming import VERDICT_NAMES, Kind, kind_of
from sfdetect.speaker.outgoing import SHEET_SUFFIXES, check_output
from sfdetect.speaker.records import Recorded
from sfdetect.speaker.screening import MessageScreen, without_shrugs
from sfdetect.speaker.words import WordQuestion, by_pair, forget_words, pairs_in, record_words

logger = logging.getLogger(__name__)

HEADER = ("task", "english", "target", "suggested", "correct", "sense", "example")
_WIDTHS = dict(zip(HEADER, (16, 22, 22, 22, 11, 18, 60), strict=True))
_TASKS = {"translate": "translate", "explain": "give the English", "check": "yes or no?"}
# Excel's plain CSV writes a question mark for each letter that its code page lacks.
_LOST_LETTERS = re.compile(r"\?[?\w]")


def check_word_sheet(project: Project, path: Path) -> None:
    """Refuse a path where a new sheet would replace answers."""

    def is_imported() -> bool:
        verdicts = _screened_verdicts(project, path)
        return by_pair(verdicts).keys() <= by_pair(read_words(project)).keys()

    check_output(project, path, SHEET_SUFFIXES, is_imported)


def write_word_sheet(project: Project, path: Path, questions: list[WordQuestion]) -> None:
    """The rows of each task stand together, so that the speaker changes job only twice."""
    by_task = sorted(questions, key=lambda one: list(_TASKS).index(one.task))
    form = Form(_WIDTHS, {"correct": ("yes", "no")}, guide(project, WORDS))
    write_table(path, HEADER, map(_row, by_task), form)


def _row(question: WordQuestion) -> tuple[str, ...]:
    # A guess has a column of its own, so a row with both sides filled is always a person's word.
    english, guess = ("", question.english) if question.task == "check" else (question.english, "")
    task = _TASKS[question.task]
    return task, english, question.target, guess, "", question.sense, question.example


def import_words(project: Project, path: Path) -> Recorded:
    """Store every verdict in a file, or none if a row is bad."""
    verdicts = _screened_verdicts(project, path)
    if not verdicts:
        logger.warning("%s holds no answers yet.", path)
    return record_words(project, verdicts)


def undo_words(project: Project, path: Path) -> int:
    """Take back a file's verdicts, and count them. Also those that an import would refuse."""
    language = project.settings.language
    if kind_of(path, language) is Kind.WORD_SHEET:
        return forget_words(project, _sheet_verdicts(path, language))
    return forget_words(project, _listed_verdicts(read_dictionary(path, language)))


def _screened_verdicts(project: Project, path: Path) -> list[WordVerdict]:
    """From a word sheet, or from anything that can serve as a dictionary."""
    language, screen = project.settings.language, MessageScreen(project)
    match kind_of(path, language):
        case Kind.REVIEW_SHEET:
            raise InputError(f"{path}: This is a review sheet; use `sfdetect review import`.")
        case Kind.MESSAGES:
            raise InputError(
                f"{path} is a table of messages, not of words. Give a table of English and target "
                "words. For messages with their types, use `sfdetect review import`."
            )
        case Kind.WORD_SHEET:
            return without_shrugs(project, _sheet_verdicts(path, language, screen))
    return _listed_verdicts(screen.phrases(read_dictionary(path, language), path))


def _listed_verdicts(pairs: list[tuple[str, str]]) -> list[WordVerdict]:
    return [verdict for pair in pairs for verdict in pairs_in(*pair)]


def _sheet_verdicts(
    path: Path, language: str, screen: MessageScreen | None = None
) -> list[WordVerdict]:
    table = read_table(path, (*HEADER, *VERDICT_NAMES))
    verdicts, bad_rows = [], BadRows()
    for line, english, target, guess, said in zip(
        table.lines,
        table.column("english"),
        table.column("target", language, language_name(language)),
        optional_column(table, "suggested"),
        optional_column(table, *VERDICT_NAMES),
        strict=True,
    ):
        where = f"{table.name} line {line}"
        with bad_rows.noting():
            own = _row_verdicts(english, target, guess, yes_or_no(said, where), where)
            if own and screen:
                screen.refuse(english, where)
                screen.refuse(target, where)
            verdicts += own
    bad_rows.refuse()
    return verdicts


def _row_verdicts(
    english: str, target: str, guess: str, correct: bool | None, where: str
) -> list[WordVerdict]:
    if _LOST_LETTERS.search(target):
        raise InputError(
            f'{where} has "{target.strip()[:40]}", which seems to have lost its letters. '
            'Save the sheet as .xlsx or "CSV UTF-8", and leave unknown words empty.'
        )
    if not guess.strip():
        return pairs_in(english, target, correct is not False)
    if correct is None and english.strip().lower() in ("yes", "no"):
        raise InputError(f'{where} has "{english}" under english. Move it under correct.')
    return WordQuestion("check", guess, target).verdicts(english, correct)
