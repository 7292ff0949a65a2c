"""Telling what a returned file is, so that each import refuses what is not meant for it."""

from enum import Enum, auto
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.detect import is_text, is_xml, table_sheets
from sfdetect.formats.headings import count_expected
from sfdetect.formats.labelled import TYPES_NAMES
from sfdetect.formats.language_codes import language_name
from sfdetect.formats.layout import ID_NAMES, TEXT_NAMES
from sfdetect.formats.source import open_source
from sfdetect.speaker.guide import TITLE

VERDICT_NAMES = ("correct", "verdict")
_WORD_NAMES = ("target", "word", "headword", "term")
_EXPECTED = ("task", "english", "target", "suggested", "correct", "id", "types", *TEXT_NAMES)


class Kind(Enum):
    WORD_SHEET = auto()
    REVIEW_SHEET = auto()
    MESSAGES = auto()
    OTHER = auto()


def kind_of(path: Path, language: str) -> Kind:
    """Told by the header alone: a bad row must not get a sheet read as a plain word list."""
    with open_source(path) as source:
        if is_text(source) and TITLE in source.opening.partition("\n")[0]:
            raise InputError(
                f"{path} holds only the instructions, since a CSV file keeps one worksheet. "
                "Import the .xlsx file, or save its first worksheet."
            )
        sheets = [] if is_xml(source) else table_sheets(source, _EXPECTED)
    kinds = {_kind(sheet.header, language) for sheet in sheets}
    return next((kind for kind in Kind if kind in kinds), Kind.OTHER)


def _kind(header: list[str], language: str) -> Kind:
    def has(*names: str) -> bool:
        return bool(count_expected(header, names))

    has_words = has(*_WORD_NAMES, language, language_name(language))
    if not has("target") and has("suggested") and has("correct") and has("id", *TEXT_NAMES):
        return Kind.REVIEW_SHEET
    if has("english", "target") and has("task", "suggested", *VERDICT_NAMES):
        return Kind.WORD_SHEET if has_words or not has(*TEXT_NAMES) else Kind.MESSAGES
    # A word list may have an id and a type too, or an example sentence.
    is_labelled = has(*TEXT_NAMES) and has(*ID_NAMES, *TYPES_NAMES)
    is_compact = has("id") and has("types") and not has("english")
    return Kind.MESSAGES if (is_labelled or is_compact) and not has_words else Kind.OTHER
