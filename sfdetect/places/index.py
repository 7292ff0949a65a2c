"""Looking up a written form among the names of places."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from sfdetect.places.spelling import consonants, letters, sound
from sfdetect.places.table import Kind, Row, Site
from sfdetect.text import words

NEARBY_KM = 25
"""Places closer than this are taken for one, or for a part and its whole."""
DOMINANCE = 10
"""Of two distant places with one name, the larger is meant if it has this many times the people."""
MIN_SOUNDS = 4
MIN_SOUNDS_TO_MISSPELL = 7
MIN_SOUNDS_TO_MISSPELL_FREELY = 9
_EARTH_RADIUS_KM = 6371


@dataclass(eq=False, slots=True)
class Name:
    """One written form, and every place that goes by it."""

    letters: str
    kind: Kind
    words: int
    sites: list[Site] = field(default_factory=list)


class NameIndex:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.exact: dict[str, Name] = {}
        for row in rows:
            if parts := words(row.text):
                written = letters(parts)
                name = self.exact.setdefault(written, Name(written, row.kind, len(parts)))
                # Where rows disagree, the more cautious one holds.
                name.kind = max(name.kind, row.kind, key=_CAUTION.index)
                if row.site:
                    name.sites.append(row.site)
        self._spellings = sorted(self.exact)
        self._by_sound: dict[str, list[Name]] = defaultdict(list)
        for name in self.exact.values():
            if name.kind is Kind.NAME:
                self._by_sound[sound(name.letters)].append(name)
        for name in self.exact.values():
            # What sounds like both a name and a word may be a form of the word.
            if name.kind in (Kind.COMMON, Kind.WORD):
                self._by_sound.pop(sound(name.letters), None)
        self._sounds = sorted(self._by_sound)

    def could_start(self, written: str, heard: str) -> bool:
        """Whether more words could make a name of this."""
        return bool(
            _starting(self._spellings, written, 1) or (heard and _starting(self._sounds, heard, 1))
        )

    def sounding_like(self, heard: str) -> list[Name]:
        return self._by_sound.get(heard, []) if len(heard) >= MIN_SOUNDS else []

    def with_vowels(self, heard: str, unwritten: str) -> list[Name]:
        """Names that sound like `heard` once some of the vowels in `unwritten` are put in."""
        skeleton = consonants(heard)
        if not unwritten or len(skeleton) < 3:
            return []
        return [
            name
            for full in self._by_consonants.get(skeleton, ())
            if all(
                edit.tag == "insert" and full[edit.dest_pos] in unwritten
                for edit in Indel.editops(heard, full)
            )
            for name in self._by_sound[full]
        ]

    def misspelled(self, heard: str) -> tuple[list[Name], bool]:
        """Long names that differ in one sound, and whether that could well be chance."""
        if len(heard) < MIN_SOUNDS_TO_MISSPELL - 1:
            return [], False
        rivals = _starting(self._sounds, heard[:2], len(self._sounds))
        close = process.extract(heard, rivals, scorer=Levenshtein.distance, score_cutoff=1)
        sure, doubtful = [], []
        for full, _, _ in close:
            if len(full) < MIN_SOUNDS_TO_MISSPELL:
                continue
            # A last letter may be silent, or an ending.
            at_the_end = full[:-1] == heard or heard[:-1] == full
            if at_the_end or len(full) >= MIN_SOUNDS_TO_MISSPELL_FREELY:
                sure += self._by_sound[full]
            elif consonants(full) == consonants(heard):
                doubtful += self._by_sound[full]
        return sure or doubtful, not sure

    @cached_property
    def _by_consonants(self) -> dict[str, list[str]]:
        grouped = defaultdict(list)
        for heard in self._sounds:
            grouped[consonants(heard)].append(heard)
        return grouped


_CAUTION = (Kind.NAME, Kind.EXACT, Kind.COMMON, Kind.WORD)


def likeliest(sites: Collection[Site]) -> Site | None:
    """The place meant by a name that all of `sites` bear, or None if that is open to doubt."""
    largest = max(sites, key=lambda site: site.population)
    settled = all(
        site == largest
        or distance(site, largest) <= NEARBY_KM
        or largest.population >= DOMINANCE * max(site.population, 500)
        for site in sites
    )
    return largest if settled else None


def distance(first: Site, second: Site) -> float:
    """Kilometres apart, or NaN, which is neither near nor far, if a position is missing."""
    north, east, other_north, other_east = (
        math.nan if degrees is None else math.radians(degrees)
        for site in (first, second)
        for degrees in (site.latitude, site.longitude)
    )
    across = (east - other_east) * math.cos((north + other_north) / 2)
    return _EARTH_RADIUS_KM * math.hypot(north - other_north, across)


def _starting(ordered: list[str], prefix: str, most: int) -> list[str]:
    first = bisect_left(ordered, prefix)
    last = bisect_left(ordered, prefix + "\U0010ffff", first, min(first + most, len(ordered)))
    return ordered[first:last]
