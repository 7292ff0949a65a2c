"""Splitting text into words and sentences.

No rule looks across white space, so a text's symbols are those of its white-space-separated
chunks, one after another. Fast tagging relies on this to analyse each distinct chunk once.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import regex

from sfdetect.memo import Memo
from sfdetect.text.folding import APOSTROPHES, fold

SENTENCE_END = ""


_LETTER = rf"[[\p{{L}}\p{{N}}]--[{APOSTROPHES}]]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\u00ad\u200c\u200d]*"
_END = (
    r"[።፧。！？।॥۔؟။។։]|፡፡|::"
    # Not inside 3.5 or a web address, and not after an initial or a title such as Dr.
    r"|(?:[!?…]|(?<!\b\p{Lu}\p{Ll}?)\.)(?=[\p{Pe}\p{Pf}\"']{0,3}(?:[\s\x1c-\x1f]|\Z))"
)
_WORD = regex.compile(rf"{_RUN}(?:[{APOSTROPHES}]{_RUN})*", regex.VERSION1)
_TOKEN = regex.compile(rf"({_WORD.pattern})|{_END}", regex.VERSION1)
_UNSPACED = regex.compile(r"[\p{Line_Break=SA}\p{Han}\p{Hiragana}\p{Katakana}]")


class Token(NamedTuple):
    """A folded word, or `SENTENCE_END`, with its offsets in the original text."""

    symbol: str
    start: int
    end: int


def tokens(text: str) -> Iterator[Token]:
    """The words and sentence ends of a text, in order."""
    has_unspaced = _has_unspaced(text)
    for match in _TOKEN.finditer(text):
        word = match[1]
        if word is None:
            yield Token(SENTENCE_END, *match.span())
        elif has_unspaced and _has_unspaced(word):
            yield from _split_unspaced(word, match.start())
        else:
            yield Token(fold(word), *match.span())


_REMEMBERED = Memo(lambda chunk: tuple(map(fold, *unfolded_symbols([chunk]))))


def symbols(text: str) -> list[str]:
    """The symbols of `tokens`, found faster by remembering chunks and leaving out the offsets."""
    return list(chain.from_iterable(map(_REMEMBERED.__getitem__, text.split())))


def unfolded_symbols(chunks: Sequence[str]) -> list[list[str]]:
    """For each of many short texts, what its `symbols` are folded from."""
    if _has_unspaced("".join(chunks)):
        return [[word and chunk[a:b] for word, a, b in tokens(chunk)] for chunk in chunks]
    return list(map(_TOKEN.findall, chunks))


def words(text: str) -> list[str]:
    """The folded words of a text."""
    return [symbol for symbol in symbols(text) if symbol != SENTENCE_END]


def word_spans(text: str) -> list[tuple[int, int]]:
    """The offsets of `words`, found faster by not folding them."""
    if _has_unspaced(text):
        return [(start, end) for symbol, start, end in tokens(text) if symbol != SENTENCE_END]
    return [match.span() for match in _WORD.finditer(text)]


def sentences(text: str) -> list[str]:
    """The sentences of a text, as written. Each holds at least one word."""
    found = []
    start = None
    for token in tokens(text):
        if token.symbol != SENTENCE_END:
            start = token.start if start is None else start
        elif start is not None:
            found.append(text[start : token.end])
            start = None
    if start is not None:
        found.append(text[start:].rstrip())
    return found


@cache
def is_plain_letter(character: str) -> bool:
    """Whether any run of such characters is one word."""
    return _WORD.fullmatch(character) is not None and not _has_unspaced(character)


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text) is not None


def _split_unspaced(run: str, offset: int) -> Iterator[Token]:
    """Thai, Burmese, Khmer, Chinese and their like need ICU's word lists."""
    from icu4py.breakers import WordBreaker

    pieces = list(WordBreaker(run, "und"))
    for piece, start in zip(pieces, accumulate(map(len, pieces), initial=offset), strict=False):
        yield Token(fold(piece), start, start + len(piece))
