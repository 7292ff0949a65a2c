"""ISO 639 language codes, of two or three letters."""

import re
from functools import cache

from iso639 import Lang
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from sfdetect.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*")
_LOCAL_USE = re.compile(r"q[a-t][a-z]")


def normalise(code: str) -> str:
    """The three-letter code for `ht`, `HAT` or `ht-HT`."""
    if found := find_code(code):
        return found
    named = find_name(code)
    raise InputError(
        f'"{code}" is not an ISO 639 language code. '
        + (
            f"For {language_name(named)}, give {named}."
            if named
            else "Give one such as ht or tir, or qaa for a language that has none."
        )
    )


def language_name(code: str) -> str:
    """The language's name in English."""
    code = normalise(code)
    return language.name if (language := _look_up(code)) else code


def language_names(code: str) -> list[str]:
    """All the English names of the language with this three-letter code."""
    return [language.name, *language.other_names()] if (language := _look_up(code)) else []


def find_code(text: str) -> str | None:
    """The three-letter code, if `text` is a code."""
    tag = _TAG.fullmatch(text.strip().lower())
    if tag and _LOCAL_USE.fullmatch(tag[1]):
        return tag[1]
    return _code(_look_up(tag[1])) if tag else None


def find_name(text: str) -> str | None:
    """The three-letter code, if `text` is the English name of a language."""
    return _code(_look_up(text.strip().title()))


def macrolanguage(code: str) -> str | None:
    """The code of the group that a language belongs to, as `orm` for `gaz`."""
    language = _look_up(code)
    return _code(language and language.macro())


def same_language(first: str, second: str) -> bool:
    """Whether two three-letter codes are equal, or one is a variety of the other."""
    return first in (second, macrolanguage(second)) or second == macrolanguage(first)


@cache
def _look_up(value: str) -> Lang | None:
    try:
        return Lang(value)
    except DeprecatedLanguageValue as error:
        return _look_up(error.change_to) if error.change_to else None
    except InvalidLanguageValue:
        return None


def _code(language: Lang | None) -> str | None:
    return (language.pt3 or language.pt5) if language else None
