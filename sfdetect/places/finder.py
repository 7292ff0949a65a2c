"""Finding the place that a text names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

from sfdetect.memo import Memo
from sfdetect.places.index import NEARBY_KM, Name, NameIndex, distance, likeliest
from sfdetect.places.spelling import letters, sound, unwritten_vowels
from sfdetect.places.table import Kind, Row, Site, read_places
from sfdetect.records import Place
from sfdetect.text import SENTENCE_END, Token, fold, symbols, tokens, words

MAX_NAME_WORDS = 6
MIN_SURE_SOUNDS = 6
MIN_SURE_PHRASE_SOUNDS = 8
"""Anything shorter may sound like a name by chance."""
_MAX_WORD_LETTERS = 80
# Makes a name part of a longer one, as in Carrefour-Feuilles.
_HYPHENED_WORD = re.compile(r"-[^\W\d]")


class Reading(NamedTuple):
    """The names that some words could be."""

    names: Sequence[Name]
    site: Site | None
    exact: bool
    doubtful: bool
    """It counts only beside a preposition or a noun such as "town"."""
    prefix: int = 0
    suffix: int = 0
    """The lengths of an attached preposition."""


class Mention(NamedTuple):
    reading: Reading
    first: int
    last: int
    """Positions among the text's symbols, both inclusive."""


class PlaceFinder:
    def __init__(self, rows: Iterable[Row]) -> None:
        rows = list(rows)
        self._nouns, self._prepositions, self._streets = (
            {word for row in rows if row.kind is kind for word in words(row.text)}
            for kind in (Kind.NOUN, Kind.PREPOSITION, Kind.STREET)
        )
        self._affixes = tuple(sorted(self._prepositions, key=lambda word: (len(word), word)))
        self._index = NameIndex(row for row in rows if row.site or row.kind is Kind.WORD)
        self._rows = rows
        self._read = Memo(self._work_out).__getitem__
        self._may_open = Memo(lambda word: any(self._read(word))).__getitem__

    def __reduce__(self) -> tuple[type, tuple[list[Row]]]:
        """Lets a model go to worker processes, without the memos."""
        return PlaceFinder, (self._rows,)

    @classmethod
    def load(cls, path: str | Path) -> "PlaceFinder":
        return cls(read_places(Path(path)))

    def find(self, text: str) -> Place | None:
        """The first place that `text` names, or None if it also names one far from there."""
        mentions = list(self.mentions(text))
        if not mentions:
            return None
        found = list(tokens(text))
        sure = [
            (mention, site)
            for mention in mentions
            if (site := mention.reading.site) and self._is_meant(mention, found, text)
        ]
        if not sure:
            return None
        mention, site = sure[0]
        if any(distance(site, other) > NEARBY_KM for _, other in sure):
            return None
        start, end = _span(mention, found, text)
        return Place(site.id, site.name, start, end, text[start:end], site.latitude, site.longitude)

    def mentions(self, text: str) -> Iterator[Mention]:
        """Whatever looks like a name, whether or not its context bears that out. Longest wins."""
        found, taken = symbols(text), -1
        for first in compress(count(), map(self._may_open, found)):
            if first <= taken:
                continue
            reading, goes_on = self._read(found[first])
            phrase, last = found[first], first
            for position in range(first + 1, min(first + MAX_NAME_WORDS, len(found))):
                if not goes_on or found[position] == SENTENCE_END:
                    break
                phrase = f"{phrase} {found[position]}"
                longer, goes_on = self._read(phrase)
                # A short word after a name is not a misspelling of its end.
                if longer and (not reading or longer.exact or longer.site != reading.site):
                    reading, last = longer, position
            if reading:
                taken = last
                yield Mention(reading, first, last)

    def _work_out(self, phrase: str) -> tuple[Reading | None, bool]:
        """What a phrase names, and whether further words could make it a name."""
        if not 0 < len(phrase) <= _MAX_WORD_LETTERS:
            return None, False
        parts = phrase.split()
        written = letters(parts)
        heard = sound(written)
        reading = self._as_name(parts, written, heard)
        goes_on = self._index.could_start(written, heard)
        for stem, prefix, suffix in self._stems(phrase):
            written = letters(stem.split())
            heard = sound(written)
            goes_on |= len(written) > 1 and self._index.could_start(written, heard)
            bare = None if reading else self._as_name(stem.split(), written, heard, attached=True)
            if bare and bare.site:
                reading = bare._replace(exact=False, doubtful=False, prefix=prefix, suffix=suffix)
        if reading and not reading.exact and len(parts) > 1:
            # Nor is a short word before a name a misspelling of its start.
            rest, _ = self._read(phrase.partition(" ")[2])
            if rest and rest.site == reading.site:
                reading = None
        return reading, goes_on

    def _stems(self, phrase: str) -> Iterator[tuple[str, int, int]]:
        """`phrase` without a preposition, or an elided word as in d'Aquin, and what was cut."""
        prefixes = self._affixes if phrase.startswith(self._affixes) else ()
        cuts = [len(affix) for affix in prefixes if phrase.startswith(affix)]
        if "'" in phrase[1:3]:
            cuts.append(phrase.index("'") + 1)
        for cut in cuts:
            if phrase[cut : cut + 1].strip():
                yield phrase[cut:], cut, 0
        for affix in self._affixes if phrase.endswith(self._affixes) else ():
            stem = phrase.removesuffix(affix)
            if stem != phrase and stem[-1:].strip():
                yield stem, 0, len(affix)
        if phrase.endswith("'s"):
            yield phrase[:-2], 0, 2

    def _as_name(
        self, parts: list[str], written: str, heard: str, attached: bool = False
    ) -> Reading | None:
        short = len(heard) < (MIN_SURE_PHRASE_SOUNDS if len(parts) > 1 else MIN_SURE_SOUNDS)
        if name := self._index.exact.get(written):
            if name.kind is Kind.WORD:
                return Reading((name,), None, exact=True, doubtful=False)
            if attached and (name.kind is Kind.COMMON or (short and written.isascii())):
                return None
            split_by_chance = short and len(parts) > name.words
            return Reading((name,), likeliest(name.sites), exact=True, doubtful=split_by_chance)
        if short and (attached or len(parts) > 1):
            return None
        names = self._index.sounding_like(heard)
        names = names or self._index.with_vowels(heard, unwritten_vowels(written))
        doubtful = short
        if not names and not attached and (len(parts) == 1 or len(heard) > MIN_SURE_PHRASE_SOUNDS):
            names, doubtful = self._index.misspelled(heard)
        if not names:
            return None
        site = likeliest([site for name in names for site in name.sites])
        return Reading(names, site, exact=False, doubtful=doubtful)

    def _is_meant(self, mention: Mention, found: Sequence[Token], text: str) -> bool:
        before = found[mention.first - 1] if mention.first else None
        if _HYPHENED_WORD.match(text, found[mention.last].end):
            return False
        if before and before.symbol in self._streets:
            return False
        common = mention.reading.names[0].kind is Kind.COMMON
        if not common and not mention.reading.doubtful:
            return True
        if not before:
            return False
        # Only its capital tells "in Hope" from "in hope", and not in a text typed in capitals.
        capital = text[found[mention.first].start].isupper() and text[before.end - 1].islower()
        return before.symbol in self._nouns or (
            before.symbol in self._prepositions and (capital or not common)
        )


def _span(mention: Mention, found: Sequence[Token], text: str) -> tuple[int, int]:
    """The offsets of the name alone. Affixes were measured after folding, which drops accents."""
    start, end = found[mention.first].start, found[mention.last].end
    prefix, suffix = mention.reading.prefix, mention.reading.suffix
    while prefix > 0 or not fold(text[start]):
        prefix -= len(fold(text[start]))
        start += 1
    while suffix > 0:
        end -= 1
        suffix -= len(fold(text[end]))
    return start, end
