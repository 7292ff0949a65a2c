"""Reading a dictionary in any format as pairs of single glosses."""

import re
from itertools import product
from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats import detect
from sfdetect.formats.dictionaries.word_lists import table_pairs
from sfdetect.formats.language_codes import language_name, normalise
from sfdetect.formats.source import Source, open_source

_NOTE = r"\([^()]*\)|\[[^\[\]]*\]"
_ALTERNATIVES = re.compile(rf"(?:{_NOTE}|[^;|\n؛፤；])+")
_LIST_ITEMS = re.compile(rf"(?:{_NOTE}|<[^<>]*>|\d[,/]\d|[^,/،፣、，])+")
_LONGEST_LIST_ITEM = 3
_MOST_GLOSSES = 40
# Printed dictionaries turn phrases round: "astray, to go" and "order, in".
_INVERTED = re.compile(r"[^,;]+, (?:to (?:be|become|get|go|make|take)|to|in|on|at|of|by|a|the)")


def read_dictionary(path: Path, language: str) -> list[tuple[str, str]]:
    """The distinct (English, target) pairs, as written, with one gloss on each side."""
    language = normalise(language)
    with open_source(Path(path)) as source:
        entries = _entries(source, language)
    pairs = dict.fromkeys(
        pair
        for english, target in entries
        for pair in product(split_glosses(english), split_glosses(target))
    )
    if not pairs:
        raise InputError(
            f"{path} holds no translations between English and {language_name(language)}. "
            "Give a table with a word and its translation on each row."
        )
    return list(pairs)


def _entries(source: Source, language: str) -> list[tuple[str, str]]:
    if detect.is_xml(source) and "<lift" in source.opening:
        from sfdetect.formats.dictionaries.lift import lift_pairs

        return lift_pairs(source, language)
    if detect.is_json(source) and re.search('"(senses|lang_code)"', source.opening):
        from sfdetect.formats.dictionaries.kaikki import kaikki_pairs

        return kaikki_pairs(source, language)
    return table_pairs(source, language)


def split_glosses(cell: str) -> list[str]:
    """Split `food; to eat` or `meal, dish`, but neither a sentence nor a note in brackets."""
    glosses = []
    for alternative in _ALTERNATIVES.findall(cell):
        items = _LIST_ITEMS.findall(alternative)
        is_list = (
            len(items) > 1
            and not _INVERTED.fullmatch(alternative.strip())
            and all(len(re.sub(_NOTE, "", item).split()) <= _LONGEST_LIST_ITEM for item in items)
        )
        glosses += items if is_list else [alternative]
    return [gloss.strip() for gloss in glosses if gloss.strip()][:_MOST_GLOSSES]
