"""Checking a project's inputs before any time is spent on them."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sfdetect.errors import InputError
from sfdetect.formats.labelled import LabelledText
from sfdetect.formats.language_codes import language_name
from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.resources import common_english_words
from sfdetect.situations import builtin_types, describe, in_order
from sfdetect.text import romanise, words

logger = logging.getLogger(__name__)

_SAMPLE_CHARACTERS = 2_000_000
_COMMONEST = 200
# Shorter words are shared between unrelated languages by chance.
_TELLING_LETTERS = 4
_FEWEST_TELLING = 50
_CHANCE_OVERLAP = 0.06
_LOW_COVERAGE = 0.25
_FEW_EXAMPLES = 10


@dataclass(frozen=True)
class Checked:
    texts: int
    pairs: int
    coverage: float
    """The share of the text's words that the dictionary lists as they are written."""
    crisis_words: int
    missing_crisis_words: tuple[str, ...]


def count_words(texts: Sequence[str]) -> Counter[str]:
    """Word counts in an even sample of the texts."""
    step = 1 + sum(map(len, texts)) // _SAMPLE_CHARACTERS
    return Counter(word for text in texts[::step] for word in words(text) if not word.isdigit())


def check_dictionary(
    name: str, dictionary: Dictionary, counts: Counter[str], language: str
) -> None:
    """Refuse a dictionary whose words and the text's have no more in common than chance gives."""
    english = common_english_words()
    listed = {target for meaning, target in dictionary.pairs if meaning[:4] != target[:4]}
    listed = {word for entry in listed for word in entry.split()}
    foreign = [word for word, _ in counts.most_common() if word not in english]
    if sum(counts[word] for word in foreign) < 0.2 * counts.total():
        logger.warning("The text is mostly English, so it cannot show whether %s fits.", name)
        return
    telling = [word for word in foreign if len(romanise(word)) >= _TELLING_LETTERS][:_COMMONEST]
    entries = [word for word in listed if len(romanise(word)) >= _TELLING_LETTERS]
    found = sum(word in listed for word in telling)
    # A short list of crisis words covers little of the text, but much of it occurs there.
    used = sum(word in counts for word in entries) / max(len(entries), 1)
    if len(telling) < _FEWEST_TELLING:
        fits = not listed.isdisjoint(counts)
    else:
        fits = found / len(telling) > _CHANCE_OVERLAP or used > 2 * _CHANCE_OVERLAP
    if not fits:
        raise InputError(
            f"{name} does not fit the text: it lists {found} of its {len(telling)} commonest "
            f"longer words ({', '.join(telling[:5])}, ...). It seems to be for another language or "
            f"script. Give a dictionary for the {language_name(language)} of the text."
        )


def check_corpus(corpus: Sequence[LabelledText]) -> None:
    """Name the types that lack examples, or counter-examples."""
    counts = Counter(name for row in corpus for name in row.types)
    if not counts:
        raise InputError("No English text has a type. Fill the `types` column of --english.")
    problems = {
        "No English examples, so never reported": [
            name
            for name in builtin_types()
            if name not in counts and set(counts) <= set(builtin_types())
        ],
        f"Fewer than {_FEW_EXAMPLES} English examples": [
            name for name in in_order(counts) if counts[name] < _FEW_EXAMPLES
        ],
        "No English counter-examples (everyday messages stand in for them)": [
            name for name in in_order(counts) if counts[name] == len(corpus)
        ],
    }
    for problem, names in problems.items():
        if names:
            logger.warning("%s: %s.", problem, ", ".join(names))


def summarise(
    dictionary: Dictionary, counts: Counter[str], texts: int, type_names: Sequence[str]
) -> Checked:
    coverage = (
        sum(n for word, n in counts.items() if word in dictionary.to_english) / counts.total()
    )
    if coverage < _LOW_COVERAGE:
        logger.warning("The dictionary lists few of the text's words. Add another if you can.")
    crisis = dict.fromkeys(word for name in type_names for word in describe(name).labels)
    translated = {meaning for meaning, target in dictionary.pairs if meaning != target}
    missing = tuple(word for word in crisis if word not in translated)
    return Checked(texts, len(dictionary.pairs), coverage, len(crisis), missing)
