"""LIFT, the lexicon format of FieldWorks and WeSay."""

from collections.abc import Iterable
from itertools import product
from xml.etree.ElementTree import Element

from sfdetect.formats.dictionaries.word_lists import ENGLISH, no_english, wrong_language
from sfdetect.formats.language_codes import find_code, same_language
from sfdetect.formats.parsers.xml_documents import elements, text_of
from sfdetect.formats.source import Source

_HEADWORDS = ("lexical-unit/form", "citation/form", "variant/form")


def lift_pairs(source: Source, language: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    declared: dict[str, None] = {}
    for entry in elements(source, "entry"):
        if entry.get("dateDeleted"):
            continue
        headwords = [form for path in _HEADWORDS for form in entry.findall(path)]
        declared |= dict.fromkeys(map(_language, headwords))
        for sense in (*entry.iter("sense"), *entry.iter("subsense")):
            glosses, definitions = sense.findall("gloss"), sense.findall("definition/form")
            english = _texts(glosses, ENGLISH) or _texts(definitions, ENGLISH)
            pairs += product(english, _texts(headwords, language))
            pairs += product(_texts(headwords, ENGLISH), _texts(glosses, language))
    if declared and not pairs:
        if any(same_language(code, language) for code in declared):
            raise no_english(source.name, "Export it with its English glosses.")
        raise wrong_language(source.name, declared, language)
    return pairs


def _language(form: Element) -> str:
    tag = form.get("lang", "")
    return find_code(tag) or tag


def _texts(forms: Iterable[Element], language: str) -> list[str]:
    return [
        " ".join(text_of(form.find("text")).split())
        for form in forms
        # A form in the phonetic alphabet, or a sound file's name, is not how anyone spells it.
        if same_language(_language(form), language)
        and not any(mark in form.get("lang", "") for mark in ("fonipa", "audio"))
    ]
