"""A bilingual dictionary, in the folded words that the rest of sfdetect uses."""

from collections.abc import Iterable

import regex

from sfdetect.text import words

_NOTE = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CITATION = regex.compile(r"^(?:to|an?|the) ")


def entry_form(written: str) -> str:
    """An entry as folded words with single spaces, without any note in brackets."""
    return " ".join(words(_NOTE.sub(" ", written)))


class Dictionary:
    """Pairs of English and target entries, each a word or a phrase, in the order first given."""

    def __init__(
        self,
        pairs: Iterable[tuple[str, str]],
        confirmed: Iterable[tuple[str, str]] = (),
        struck: Iterable[tuple[str, str]] = (),
    ) -> None:
        """All pairs are (English, target). A speaker has `confirmed` some and `struck` others."""
        self.struck = set(_folded(struck))
        self.confirmed = dict.fromkeys(_folded(confirmed))
        merged = self.confirmed | dict.fromkeys(_folded(pairs))
        self.pairs = [pair for pair in merged if pair not in self.struck]
        self.to_english: dict[str, list[str]] = {}
        self.to_target: dict[str, list[str]] = {}
        for english, target in self.pairs:
            self.to_english.setdefault(target, []).append(english)
            self.to_target.setdefault(english, []).append(target)


def _folded(pairs: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    forms = (
        (_CITATION.sub("", entry_form(english)), entry_form(target)) for english, target in pairs
    )
    return filter(all, forms)
