"""Wiktionary as kaikki.org publishes it: a JSON object for each word and part of speech."""

from collections.abc import Iterator
from typing import Any

from sfdetect.formats.dictionaries.word_lists import ENGLISH, wrong_language
from sfdetect.formats.language_codes import find_code, find_name, same_language
from sfdetect.formats.parsers.json_documents import json_values
from sfdetect.formats.source import Source

_NOT_A_SPELLING = {"romanization", "table-tags", "inflection-template", "class"}


def kaikki_pairs(source: Source, language: str) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    forms: list[tuple[str, str]] = []
    others: dict[str, None] = {}
    for _, entry in json_values(source):
        if not isinstance(entry, dict) or not (word := _word(entry)):
            continue
        code, senses = _language(entry) or language, _objects(entry, "senses")
        if code == ENGLISH:
            translations = [
                item for part in (entry, *senses) for item in _objects(part, "translations")
            ]
            pairs += [
                (word, _word(item))
                for item in translations
                if same_language(_language(item) or ENGLISH, language)
            ]
        elif same_language(code, language):
            pairs += [(gloss, word) for gloss in _glosses(senses)]
            forms += _forms(word, entry, senses)
        else:
            others[code] = None
    if others and not pairs:
        raise wrong_language(source.name, others, language)
    meanings: dict[str, list[str]] = {}
    for english, target in pairs:
        meanings.setdefault(target, []).append(english)
    return pairs + [(english, form) for form, base in forms for english in meanings.get(base, ())]


def _glosses(senses: list[dict]) -> Iterator[str]:
    for sense in senses:
        glosses = sense.get("glosses")
        # A subsense lists its parents' glosses before its own.
        if isinstance(glosses, list) and glosses and not _bases(sense):
            yield str(glosses[-1])


def _forms(word: str, entry: dict, senses: list[dict]) -> Iterator[tuple[str, str]]:
    """Each inflection or other spelling, with the word whose meanings it shares."""
    yield from ((word, base) for sense in senses for base in _bases(sense))
    for form in _objects(entry, "forms"):
        tags = form.get("tags")
        if isinstance(form.get("form"), str) and _NOT_A_SPELLING.isdisjoint(
            map(str, tags if isinstance(tags, list) else ())
        ):
            yield form["form"], word


def _bases(sense: dict) -> list[str]:
    return [_word(base) for key in ("form_of", "alt_of") for base in _objects(sense, key)]


def _language(item: dict) -> str | None:
    code = str(item.get("lang_code") or item.get("code") or "")
    return find_code(code) or find_name(str(item.get("lang", ""))) or code or None


def _word(item: dict) -> str:
    word = item.get("word")
    return word if isinstance(word, str) else ""


def _objects(item: dict, key: str) -> list[dict]:
    value: Any = item.get(key)
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []
