"""ISO 639 language codes."""

from iso639 import Lang


def normalise(code: str) -> str:
    return Lang(code.lower()).pt3


def language_name(code: str) -> str:
    return Lang(code.lower()).name
