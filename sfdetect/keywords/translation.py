"""Carrying English keywords through the dictionary."""

from collections.abc import Iterable

from sfdetect.keywords.lists import Keyword
from sfdetect.keywords.mining import WordCounts
from sfdetect.lexicon.dictionary import Dictionary

# Dictionaries list "to flee" and "be hungry" where a text has "flee" and "hungry".
_CITATION_PREFIXES = ("", "to ", "be ", "to be ", "a ")


def translate(
    english: Iterable[Keyword], dictionary: Dictionary, counts: WordCounts, sense_share: float
) -> list[Keyword]:
    """The keywords' translations, less those that mostly mean something else."""
    sources: dict[tuple[str, str], list[str]] = {}
    for keyword in english:
        for prefix in _CITATION_PREFIXES:
            for target in dictionary.to_target.get(prefix + keyword.phrase, ()):
                sources.setdefault((keyword.type, target), []).append(prefix + keyword.phrase)

    translated = []
    for (name, target), meanings in sources.items():
        confirmed = [meaning for meaning in meanings if (meaning, target) in dictionary.confirmed]
        others = [sense for sense in dictionary.to_english[target] if sense not in meanings]
        if confirmed or _share_of_uses(name, meanings, others, counts) >= sense_share:
            gloss = max(confirmed or meanings, key=counts.overall.__getitem__)
            translated.append(Keyword(name, target, gloss))
    return translated


def _share_of_uses(name: str, keywords: list[str], others: list[str], counts: WordCounts) -> float:
    """How often a word with these senses is about the type, if they are as common as in English."""
    as_keyword = sum(counts.overall[sense] + 1 for sense in keywords)
    about_type = as_keyword + sum(counts.by_type[name][sense] for sense in others)
    return about_type / (as_keyword + sum(counts.overall[sense] for sense in others))
