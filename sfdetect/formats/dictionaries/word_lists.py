"""Dictionaries in columns: which one is English, and whether the other is the right language."""

import logging
import re
from collections import Counter
from collections.abc import Iterable

from sfdetect.errors import InputError
from sfdetect.formats import detect
from sfdetect.formats.cells import as_text, listed
from sfdetect.formats.headings import HEADER_SEARCH_ROWS
from sfdetect.formats.language_codes import (
    find_code,
    find_name,
    language_name,
    language_names,
    same_language,
)
from sfdetect.formats.parsers.delimited import NO_DELIMITER, TAB, find_dialect, read_rows
from sfdetect.formats.sheets import Row, is_blank
from sfdetect.formats.source import Source
from sfdetect.formats.writers.delimited import restored
from sfdetect.resources import common_english_words
from sfdetect.text import words

ENGLISH = "eng"
_ENGLISH_NAMES = {"english", "en", "eng", "anglais", "ingles", "angle"}
_SIDE_NAMES = {
    *("word", "words", "headword", "term", "lemma", "entry", "source", "src", "target", "tgt"),
    *("translation", "gloss", "meaning", "definition", "def", "local", "language", "lang"),
}
_OTHER_NAMES = {"id", "no", "nr", "num", "pos", "note", "notes", "type", "tag", "ref", "comment"}
_TYPED_SEPARATOR = re.compile(r"\s[-–—]\s|[=→]|:\s|\s\s")
_LEAST_ENGLISH = 0.3

logger = logging.getLogger(__name__)


def table_pairs(source: Source, language: str) -> list[tuple[str, str]]:
    rows = _rows(source)
    header: list[str] = []
    for position, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        if _is_header(
            row.cells, language, is_first=not any(_is_pair(above) for above in rows[:position])
        ):
            header, rows = row.cells, rows[position + 1 :]
            break
    rows = _without_lone_cells(source.name, rows, has_header=bool(header))
    if not rows:
        return []
    width = max(len(header), *(len(row.cells) for row in rows))
    columns = [[row.cells[n] if n < len(row.cells) else "" for row in rows] for n in range(width)]
    english, target = _sides(source.name, header, columns, language)
    return list(zip(columns[english], columns[target], strict=True))


def wrong_language(name: str, declared: Iterable[str], language: str) -> InputError:
    names = [language_name(code) if find_code(code) else code for code in dict.fromkeys(declared)]
    return InputError(
        f"{name} is a dictionary of {listed(names, 5)}, but the language is "
        f"{language_name(language)} ({language}). Give another dictionary, "
        "or correct --language or the name of the language in the file."
    )


def no_english(name: str, remedy: str = "Give a dictionary to or from English.") -> InputError:
    return InputError(f"{name} has no English side. {remedy}")


def _rows(source: Source) -> list[Row]:
    """Every row that is not blank or a comment, as text, with no header assumed."""
    if detect.is_workbook(source):
        from sfdetect.formats.parsers.workbooks import workbook_rows

        rows = max(
            (list(sheet(0)) for sheet in workbook_rows(source).values()),
            key=_count_pairs,
            default=[],
        )
    elif not detect.is_text(source) or detect.is_xml(source) or detect.is_json(source):
        (sheet,) = detect.table_sheets(source, ())
        rows = [Row(0, sheet.header), *sheet.text_rows()]
        if len(rows) == 2 < len(sheet.header):  # One JSON object, from word to translation.
            rows = [Row(1, list(pair)) for pair in zip(sheet.header, rows[1].cells, strict=True)]
    else:
        rows = _text_rows(source)
    return [
        Row(line, [restored(as_text(cell)).strip() for cell in cells])
        for line, cells in rows
        if not is_blank(cells) and not as_text(cells[0]).startswith("# ")
    ]


def _text_rows(source: Source) -> list[Row]:
    dialect = find_dialect(source, ())
    lines = [line.strip() for line in source.opening.splitlines()[:300] if line.strip()]
    is_typed = sum(bool(_TYPED_SEPARATOR.search(line)) for line in lines) > len(lines) / 2
    if dialect.delimiter == TAB or (dialect.delimiter != NO_DELIMITER and not is_typed):
        return list(read_rows(source, dialect))
    numbered = enumerate(map(str.strip, source.lines()), 1)
    if any(TAB in line for line in lines) and not all(len(line.split()) == 2 for line in lines):
        return [Row(number, line.split(TAB)) for number, line in numbered]
    if is_typed:
        return [Row(number, _TYPED_SEPARATOR.split(line, maxsplit=1)) for number, line in numbered]
    # MUSE has no phrases: with three words, nothing shows where the translation starts.
    return [
        Row(number, line.split() if len(line.split()) == 2 else [line]) for number, line in numbered
    ]


def _is_pair(row: Row) -> bool:
    return sum(1 for cell in row.cells if cell not in ("", None)) > 1


def _count_pairs(rows: list[Row]) -> int:
    return sum(map(_is_pair, rows))


def _without_lone_cells(name: str, rows: list[Row], has_header: bool) -> list[Row]:
    """Leave out titles and untranslated words, but refuse a pair that lacks its separator."""
    first = 0 if has_header else next((n for n, row in enumerate(rows) if _is_pair(row)), 0)
    lone = [row for row in rows[first:] if not _is_pair(row)]
    for line, cells in lone:
        if len(cells) == 1 and len(cells[0].split()) > 1 and not cells[0].startswith("#"):
            raise InputError(
                f"{name} line {line} has one column; expected two. "
                "Separate the word and its translation with a tab."
            )
    if lone:
        logger.info(
            "%s: rows without a translation: %d, from line %d.", name, len(lone), lone[0].line
        )
    return list(filter(_is_pair, rows[first:]))


def _declared(cell: str, language: str) -> str | None:
    """The language that a heading such as `ht`, `English word` or `Creole (ht)` names."""
    parts = words(cell.replace("_", " "))
    if not _ENGLISH_NAMES.isdisjoint(parts) and (
        len(parts) == 1 or "en" not in parts or not _SIDE_NAMES.isdisjoint(parts)
    ):
        return ENGLISH
    name = " ".join(part for part in parts if part not in _SIDE_NAMES | _OTHER_NAMES)
    if not name:
        return language if parts and find_code(parts[0]) == language else None
    found = next(filter(None, (find_code(cell), find_code(name), find_name(name))), None)
    own_words = set(words(" ".join(language_names(language))))
    if found:
        return language if same_language(found, language) or own_words >= set(parts) else found
    return language if own_words.intersection(parts) or find_code(parts[-1]) == language else None


def _is_header(cells: list[str], language: str, is_first: bool) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) < 2:
        return False
    declared = {_declared(cell, language) for cell in filled if len(cell.split()) <= 4}
    if not is_first:
        return {ENGLISH, language} <= declared
    are_generic = [cell.lower() in _SIDE_NAMES | _OTHER_NAMES for cell in filled]
    if ENGLISH in declared:
        # `en` and `angle` are words in many languages, so another heading must bear them out.
        return (
            len(declared - {None}) > 1 or any(are_generic) or "english" in words(" ".join(filled))
        )
    return sum(are_generic) > 1 or (
        language in declared and (any(are_generic) or None not in declared)
    )


def _sides(
    name: str, header: list[str], columns: list[list[str]], language: str
) -> tuple[int, int]:
    """The positions of the English and the target column."""
    declared = [_declared(cell, language) for cell in header]
    declared += [None] * (len(columns) - len(header))
    others = [code for code in declared if code and code not in (ENGLISH, language)]
    if others and language not in declared:
        raise wrong_language(name, others, language)
    unnamed = [
        n
        for n, column in enumerate(columns)
        if declared[n] is None
        and _holds_words(column)
        and (n >= len(header) or header[n].lower() not in _OTHER_NAMES)
    ]
    if ENGLISH in declared:
        english = declared.index(ENGLISH)
    else:
        pair = [declared.index(language), *unnamed] if language in declared else unnamed
        english = _english_side(name, columns, pair[:2])
    targets = [n for n, code in enumerate(declared) if code == language] + unnamed
    target = next((n for n in targets if n != english), None)
    if target is None:
        raise InputError(f"{name} has no column of {language_name(language)} words. Add one.")
    return english, target


def _holds_words(column: list[str]) -> bool:
    """Not row numbers, scores or parts of speech."""
    filled = Counter(cell for cell in column if any(map(str.isalpha, cell)))
    return filled.total() * 2 >= len(column) and len(filled) * 20 >= min(len(column), 600)


def _english_side(name: str, columns: list[list[str]], pair: list[int]) -> int:
    remedy = "Give a dictionary to or from English, with a first row that names the two languages."
    if len(pair) < 2:
        raise no_english(name, remedy)
    known = common_english_words()
    differing = [
        cells for cells in zip(*(columns[n] for n in pair), strict=True) if cells[0] != cells[1]
    ]
    shares = []
    for side in range(2):
        vocabulary = {word for cells in differing for word in words(cells[side])}
        # A large dictionary holds mostly rare words, but it covers the common ones too.
        shares.append(len(vocabulary & known) / max(min(len(vocabulary), len(known)), 1))
    if max(shares) < _LEAST_ENGLISH:
        raise no_english(name, remedy)
    if shares[0] == shares[1]:
        raise InputError(
            f"{name}: either column could be the English one. "
            "Add a first row that names the two languages."
        )
    return pair[shares.index(max(shares))]
