"""Recognising English and international words by their sound: kolera, koleeraa, ኮሌራ."""

from collections.abc import Sequence

import regex

from sfdetect.lexicon.spelling import SpellingIndex, grams_of, rarity_among
from sfdetect.text import romanise

# English spellings, and sounds that borrowing languages often merge.
_SOUNDS = {
    "tion": "sion", "ph": "f", "th": "t", "ch": "k", "sh": "s", "ce": "se", "ci": "si", "c": "k",
    "q": "k", "x": "ks", "z": "s", "y": "i", "w": "u", "v": "f", "p": "b", "'": "",
}  # fmt: skip
_SPELLING = regex.compile("|".join(_SOUNDS))
_DOUBLED = regex.compile(r"(.)\1+")
_SHORTEST = 5


def sound_alikes(words: Sequence[str], english: Sequence[str]) -> list[tuple[str, float]]:
    """For each word, the English word that sounds most like it, and their similarity."""
    sounds, english_sounds = list(map(_sound, words)), list(map(_sound, english))
    index = SpellingIndex(english_sounds, rarity_among(sounds + english_sounds))
    rows, similarities = index.nearest(grams_of(sounds))
    return [
        (english[row], float(similarity) if len(sound) >= _SHORTEST else 0.0)
        for sound, row, similarity in zip(sounds, rows[:, 0], similarities[:, 0], strict=True)
    ]


def _sound(word: str) -> str:
    return _DOUBLED.sub(r"\1", _SPELLING.sub(lambda found: _SOUNDS[found[0]], romanise(word)))
