"""Finding keywords and phrases among the symbols of a text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sfdetect.keywords.lists import Keyword
from sfdetect.text import SENTENCE_END, sentences, symbols


def numbered_sentences(text_id: str, text: str) -> list[tuple[str, str, list[str]]]:
    """The id, text and symbols of each sentence. Those of a longer text are `id#1`, `id#2`, ..."""
    found = symbols(text)
    if not any(found):
        return []
    if SENTENCE_END not in found[:-1] or len(parts := sentences(text)) == 1:
        return [(text_id, text, found)]
    return [(f"{text_id}#{number}", part, symbols(part)) for number, part in enumerate(parts, 1)]


class Match(NamedTuple):
    """A keyword that covers `symbols[start:end]`."""

    start: int
    end: int
    keyword: Keyword


class Spotter:
    """Finds every keyword, also where phrases overlap. No phrase runs over a sentence's end."""

    def __init__(self, keywords: Iterable[Keyword]) -> None:
        self._starting_with: dict[str, list[tuple[list[str], Keyword]]] = {}
        listed = set()
        for keyword in keywords:
            if (keyword.type, keyword.phrase) not in listed:
                listed.add((keyword.type, keyword.phrase))
                phrase = keyword.phrase.split()
                self._starting_with.setdefault(phrase[0], []).append((phrase, keyword))

    def find(self, symbols: list[str]) -> list[Match]:
        """The matches in the order of their first words."""
        starting_with = self._starting_with
        return [
            Match(start, start + len(phrase), keyword)
            for start, symbol in enumerate(symbols)
            if symbol in starting_with
            for phrase, keyword in starting_with[symbol]
            if symbols[start : start + len(phrase)] == phrase
        ]


def types_matched(matches: Iterable[Match], type_names: Sequence[str]) -> list[str]:
    found = {match.keyword.type for match in matches}
    return [name for name in type_names if name in found] if found else []
