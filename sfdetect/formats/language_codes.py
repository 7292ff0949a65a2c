"""ISO 639 language codes, of two or three letters."""

import re
from functools import cache

from iso639 import Lang, iter_langs
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

from sfdetect.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*")
_LOCAL_USE = re.compile(r"q[a-t][a-z]")
_MOST_SUGGESTED = 6
_LEAST_LIKENESS = 85


def normalise(code: str) -> str:
    """The three-letter code for `ht`, `HAT` or `ht-HT`."""
    if found := find_code(code):
        return found
    raise InputError(f'"{code}" is not an ISO 639 language code. {_advice(code)}')


def _advice(text: str) -> str:
    if named := find_name(text):
        return f"For {language_name(named)}, give {named}."
    if not (similar := _named_like(text)):
        return "Give one such as ht or tir, or qaa for a language that has none."
    shown = ", ".join(f"{code} ({name})" for code, name in similar[:_MOST_SUGGESTED])
    more = f" and {len(similar) - _MOST_SUGGESTED} more" if similar[_MOST_SUGGESTED:] else ""
    return (
        f"Languages with such a name: {shown}{more}. Give the code of yours; "
        "`sfdetect languages NAME` searches those with a ready dictionary."
    )


def _named_like(text: str) -> list[tuple[str, str]]:
    """Codes and names that have these words, or nearly. Widely written languages come first."""
    from anyascii import anyascii
    from rapidfuzz import fuzz, utils

    wanted = utils.default_process(anyascii(text))
    found = []
    for language in iter_langs() if len(wanted) > 3 else ():
        for name in (language.name, *language.other_names()) if language.pt3 else ():
            score = fuzz.token_set_ratio(wanted, utils.default_process(anyascii(name)))
            if score >= _LEAST_LIKENESS:
                found.append((-score, not language.pt1, not language.pt2t, language.pt3, name))
    names: dict[str, str] = {}
    for *_, code, name in sorted(found):
        names.setdefault(code, name)
    return list(names.items())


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
