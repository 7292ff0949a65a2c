"""Making the rows of `places.tsv` from a gazetteer, a dictionary and unlabelled text.

Every word in a row comes from the gazetteer or the dictionary. The unlabelled text only decides
what they count as, because the table travels with exported models.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex
from rapidfuzz.distance import Indel

from sfdetect.formats.gazetteers import Entry
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.places.finder import PlaceFinder
from sfdetect.places.spelling import letters, script, sound
from sfdetect.places.table import Kind, Row, Site
from sfdetect.places.usage import Usage
from sfdetect.resources import corpus_files
from sfdetect.text import words

CUES = {
    Kind.NOUN: "town city village district commune municipality province region zone area locality",
    Kind.PREPOSITION: "in at from to near of",
    Kind.STREET: "street alley lane avenue boulevard square",
}
LARGE_POPULATION = 50_000
MAX_TEXTS = 100_000
_MISLEADING = -4
"""The evidence against a variant spelling at which its name must be matched exactly."""
_EVERYDAY = -20
"""The evidence at which a word is too frequent to be a village even after "the village of"."""


def build_places(
    entries: Iterable[Entry], dictionary: Dictionary, texts: Sequence[str]
) -> list[Row]:
    texts = texts[:: len(texts) // MAX_TEXTS + 1]
    names = list(_names(entries, scripts={"LATIN", *map(script, dictionary.to_english)}))
    names += _translated_names(names, dictionary)
    cues = list(_cues(dictionary))
    cue_words = {cue.text for cue in cues}
    finder = PlaceFinder([*names, *cues])
    ordinary = dict(_ordinary_words(finder, dictionary))
    large = {_letters(row.text) for row in names if _is_large(row.site)}

    def prior(written: str) -> float:
        """The log odds that a form names its place. A short one may be a word that is unlisted."""
        if written in ordinary:
            return -2
        return min(2 * len(sound(written)) - 9 + 2 * (written in large), 12)

    usage = Usage(finder, texts, is_safe=lambda written: prior(written) > 2)

    def is_place(written: str) -> bool:
        # "Market" and "bridge" are used just as names are, and start the names of other places.
        if written in ordinary and (written not in large or usage.bound_followers(written)):
            return False
        return prior(written) + usage.evidence(written) > 0

    def judged(row: Row) -> Row:
        written = _letters(row.text)
        if written in cue_words:
            return replace(row, kind=Kind.WORD)
        if not is_place(written):
            everyday = written not in large and usage.evidence(written) < _EVERYDAY
            return replace(row, kind=Kind.WORD if everyday else Kind.COMMON)
        misleading = any(
            usage.evidence(variant) < _MISLEADING and not is_place(variant)
            for variant in usage.variants(written)
            if variant not in ordinary
        )
        return replace(row, kind=Kind.EXACT) if misleading else row

    spellings = {_letters(row.text) for row in names}
    lookalikes = [
        word
        for written, word in ordinary.items()
        if not (written in spellings or is_place(written))
    ]
    compounds = [
        f"{word} {follower}"
        for written, word in ordinary.items()
        if written in large and usage.evidence(written) > 0
        for follower in usage.bound_followers(written)
        if set(dictionary.to_english.get(follower, ())) - {follower}
    ]
    others = [Row(Kind.WORD, text) for text in sorted(lookalikes + compounds)]
    return [*map(judged, names), *others, *cues]


def _letters(text: str) -> str:
    return letters(words(text))


def _is_large(site: Site | None) -> bool:
    return site is not None and site.population >= LARGE_POPULATION


def _names(entries: Iterable[Entry], scripts: set[str]) -> Iterator[Row]:
    """A name in a script that is foreign here says little about its sound, so it must be exact."""
    for entry in entries:
        site = Site(entry.id, entry.name, entry.latitude, entry.longitude, entry.population)
        spellings: dict[str, str] = {}
        for name in (entry.name, *entry.other_names):
            spellings.setdefault(_letters(name), " ".join(name.split()))
        for written, name in spellings.items():
            if len(written) > 1 and not written.isdigit():
                yield Row(Kind.NAME if script(written) in scripts else Kind.EXACT, name, site)


def _translated_names(names: Sequence[Row], dictionary: Dictionary) -> list[Row]:
    """The dictionary's forms of the names, where they sound too alike to be their meanings."""
    known = {(_letters(row.text), row.site) for row in names}
    return [
        Row(Kind.NAME, target, row.site)
        for row in names
        if row.site and row.text == row.site.name
        for target in dictionary.to_target.get(" ".join(words(row.text)), ())
        if (_letters(target), row.site) not in known
        and Indel.normalized_similarity(sound(_letters(row.text)), sound(_letters(target))) >= 0.6
    ]


def _cues(dictionary: Dictionary) -> Iterator[Row]:
    for kind, english in CUES.items():
        entries = [
            entry for word in english.split() for entry in dictionary.to_target.get(word, ())
        ]
        if kind is not Kind.PREPOSITION:
            entries = [entry for entry in entries if " " not in entry]
        for word in dict.fromkeys(" ".join([english, *entries]).split()):
            yield Row(kind, word)


def _ordinary_words(finder: PlaceFinder, dictionary: Dictionary) -> Iterator[tuple[str, str]]:
    """The letters and text of each entry or English word that looks like a name but is not."""

    def named(text: str) -> set[Site]:
        mention = next(finder.mentions(text), None)
        if not mention or (mention.first, mention.last) != (0, text.count(" ")):
            return set()
        return {site for name in mention.reading.names for site in name.sites}

    english = _english_words()
    for target, glosses in dictionary.to_english.items():
        if sites := named(target):
            # A crowd-made dictionary copies what it cannot translate, which tells nothing.
            meanings = [gloss for gloss in glosses if gloss != target]
            if meanings and all(gloss in english or not sites & named(gloss) for gloss in meanings):
                yield _letters(target), target
    yield from ((_letters(word), word) for word in sorted(english) if named(word))


@cache
def _english_words() -> frozenset[str]:
    """Words that the built-in corpus mostly writes in lower case, where capitals are in use."""
    lower, capital = Counter[str](), Counter[str]()
    for file in corpus_files():
        for line in file.read_text(encoding="utf-8").splitlines():
            if line != line.lower():
                lower.update(regex.findall(r"\b[a-z]+\b", line))
                capital.update(map(str.lower, regex.findall(r"(?<=[\w,] )[A-Z][a-z]+\b", line)))
    return frozenset(lower - capital)
