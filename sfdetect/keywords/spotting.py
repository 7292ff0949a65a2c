"""Finding keywords and phrases among the symbols of a text."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from sfdetect.keywords.lists import Keyword
from sfdetect.text import SENTENCE_END, sentences, symbols

_REMEMBERED_CHUNKS = 2**19


class _ChunkSymbols(dict[str, tuple[str, ...]]):
    """A bounded cache that is quicker than `lru_cache`, as it keeps no order of use."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        found = self[chunk] = tuple(symbols(chunk))
        return found


_chunk_symbols = _ChunkSymbols().__getitem__


def quick_symbols(text: str) -> list[str]:
    """The same as `symbols`, but faster on a large corpus, where most chunks have been seen."""
    return list(chain.from_iterable(map(_chunk_symbols, text.split())))


def numbered_sentences(text_id: str, text: str) -> list[tuple[str, str, list[str]]]:
    """The id, text and symbols of each sentence. Those of a longer text are `id#1`, `id#2`, ..."""
    found = quick_symbols(text)
    if not any(found):
        return []
    if SENTENCE_END not in found[:-1] or len(parts := sentences(text)) == 1:
        return [(text_id, text, found)]
    return [
        (f"{text_id}#{number}", part, quick_symbols(part)) for number, part in enumerate(parts, 1)
    ]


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
