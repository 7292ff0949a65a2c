"""Forms of a name that survive changes of spelling and of script."""

import re
import unicodedata
from collections.abc import Iterable

from sfdetect.text import romanise

# Ethiopic writes a softened k with letters of its own, which would be romanised as h.
_SOFT_K = {ord("ኸ") + order: ord("ከ") + order for order in range(7)}
_NOT_A_LETTER = re.compile(r"[^a-z0-9]")
# What spellings in Latin letters use for much the same sound.
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"x", "ks"),
        (r"t?[cs]h", "x"),
        (r"ph", "f"),
        (r"(?<=[dgkt])h", ""),
        (r"c(?=[eiy])", "s"),
        (r"qu(?=[ei])|[cq]", "k"),
        (r"y", "i"),
        (r"ou|w|o(?=a)", "u"),
        (r"(?<=e)i(?=[aou])", ""),
        (r"(.)\1+", r"\1"),
    )
]
VOWELS = "aeiou"
_WITHOUT_VOWELS = str.maketrans("", "", VOWELS)
_UNWRITTEN_VOWELS = {"ETHIOPIC": "i", "ARABIC": VOWELS, "HEBREW": VOWELS, "SYRIAC": VOWELS}


def letters(words: Iterable[str]) -> str:
    """Folded words run together, since people put spaces and hyphens in names at random."""
    return "".join(words).replace("'", "")


def sound(word: str) -> str:
    """Roughly how a folded word sounds, in ASCII."""
    heard = _NOT_A_LETTER.sub("", romanise(word.translate(_SOFT_K)))
    for pattern, replacement in _SOUNDS:
        heard = pattern.sub(replacement, heard)
    return heard


def consonants(heard: str) -> str:
    return heard.translate(_WITHOUT_VOWELS)


def script(word: str) -> str:
    """The script of a word's first letter, as Unicode's character names have it."""
    letter = next(filter(str.isalpha, word), "a")
    return unicodedata.name(letter, "").partition(" ")[0]


def unwritten_vowels(word: str) -> str:
    """The vowels of a name in Latin letters that this word's script may leave out."""
    return _UNWRITTEN_VOWELS.get(script(word), "")
