"""The text of both languages as ids in one vocabulary."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.text import SENTENCE_END

ENGLISH = "en:"
TARGET = "target:"

# A word of one text alone may be a name or a phone number, and the vectors get passed around.
_LEAST_TEXTS = 2


@dataclass
class BilingualCorpus:
    keys: list[str]
    """Words with their language's prefix, English first, each language's commonest first."""
    words: NDArray[np.int32]
    sentence_ends: NDArray[np.int64]
    """For each sentence, the position in `words` after its last word."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return np.bincount(self.words, minlength=len(self.keys))

    def vocabulary(self, prefix: str) -> dict[str, int]:
        """The ids of one language's words."""
        rows = self.index.items()
        return {key.removeprefix(prefix): row for key, row in rows if key.startswith(prefix)}

    def word_pairs(self, dictionary: Dictionary) -> NDArray[np.int32]:
        """The English and target id of each pair of single words."""
        pairs = [
            (self.index[ENGLISH + english], self.index[TARGET + target])
            for english, target in dictionary.pairs
            if " " not in english and " " not in target
        ]
        return np.array(pairs, np.int32).reshape(-1, 2)


def encode_corpus(
    english: Iterable[list[str]], target: Iterable[list[str]], dictionary: Dictionary
) -> BilingualCorpus:
    """Each text is its symbols. A word is kept if it is in the dictionary or in two texts."""
    keys: list[str] = []
    words, ends = array("i"), array("q")
    sides = (ENGLISH, english, dictionary.to_target), (TARGET, target, dictionary.to_english)
    for prefix, side, entries in sides:
        # A message sent twice, or again with other capitals or spacing, is still one text.
        texts = list({tuple(filter(None, text)): text for text in side}.values())
        in_texts = Counter(word for text in texts for word in set(text))
        listed = {word for entry in entries for word in entry.split()}
        kept = {word for word, count in in_texts.items() if count >= _LEAST_TEXTS}
        kept |= {word for word in listed if word in in_texts or word in entries}
        kept.discard(SENTENCE_END)
        ranked = sorted(kept, key=lambda word: (-in_texts[word], word))
        ids = {word: row for row, word in enumerate(ranked, len(keys))}
        keys += [prefix + word for word in ranked]
        for text in texts:
            for symbol in text:
                if symbol in ids:
                    words.append(ids[symbol])
                elif symbol == SENTENCE_END:
                    ends.append(len(words))
            ends.append(len(words))
    return BilingualCorpus(keys, np.array(words, np.int32), np.unique(np.array(ends, np.int64)))
