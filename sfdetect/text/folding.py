"""Removing the differences in spelling that people and keyboards make at random."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex

APOSTROPHES = "'’‘ʼʻʹ`´′"

# Accents and vowel points that writers often leave out. The marks of other scripts are letters.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\p{Cf}]")
_ETHIOPIC_HOMOPHONES = {
    chr(ord(variant) + order): chr(ord(usual) + order)
    for variant, usual in ("ሐሀ", "ኀሀ", "ሠሰ", "ዐአ", "ፀጸ")
    for order in range(7)
}
# After these two consonants the first and fourth vowels sound the same.
_ETHIOPIC_VOWELS = {"ሃ": "ሀ", "ኣ": "አ"}
_ARABIC_VARIANTS = {"ی": "ي", "ى": "ي", "ک": "ك"}


class _CharacterMap(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self._convert(chr(code))
        return self[code]


@cache
def fold_character(character: str) -> str:
    if character in APOSTROPHES:
        return "'"
    for variants in (_ETHIOPIC_HOMOPHONES, _ETHIOPIC_VOWELS, _ARABIC_VARIANTS):
        character = variants.get(character, character)
    caseless = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(_OPTIONAL.sub("", caseless).split())


@cache
def romanise_character(character: str) -> str:
    if character.isascii():
        return character
    from anyascii import anyascii

    return "".join(anyascii(character).lower().split())


_FOLDED = _CharacterMap(fold_character)
_ROMANISED = _CharacterMap(romanise_character)


def fold(word: str) -> str:
    """The form under which a word is counted and looked up. Only nothing folds to nothing."""
    return word.translate(_FOLDED) or word


def romanise(word: str) -> str:
    """A folded word in lower-case ASCII, so that related forms share letters in any script."""
    return word if word.isascii() else word.translate(_ROMANISED)
