"""Word-by-word English for a text."""

from collections.abc import Iterator, Sequence

from sfdetect.lexicon.lexicon import SENSE_SEPARATOR, Lexicon
from sfdetect.text import words

LONGEST_PHRASE = 4

_FAINTEST = 0.1
_RIVAL_SHARE = 0.5


def gloss_texts(lexicon: Lexicon, texts: Sequence[str]) -> list[str]:
    """Unknown words are left out, and an English text is only folded."""
    split = [words(text) for text in texts]
    distinct = list(dict.fromkeys(word for text in split for word in text))
    glosses = dict(zip(distinct, gloss_words(lexicon, distinct), strict=True))
    return [
        " ".join(
            text if is_english else filter(None, _longest_first(text, lexicon.phrases, glosses))
        ).replace(SENSE_SEPARATOR, " ")
        for text, is_english in zip(split, lexicon.are_english(split), strict=True)
    ]


def gloss_words(lexicon: Lexicon, target_words: Sequence[str]) -> list[str]:
    """Each word's senses, with the first sense of any entry that matches it nearly as well."""
    glosses = []
    rows, weights = lexicon.match(target_words)
    for word, matched, beliefs in zip(target_words, rows.tolist(), weights.tolist(), strict=True):
        if word.isdigit() or sum(beliefs) < _FAINTEST:
            glosses.append(word if word.isdigit() else "")
            continue
        senses = lexicon.row_glosses[matched[0]].split(SENSE_SEPARATOR)
        for row, belief in zip(matched[1:], beliefs[1:], strict=True):
            if belief >= _RIVAL_SHARE * beliefs[0]:
                senses.append(lexicon.row_glosses[row].partition(SENSE_SEPARATOR)[0])
        glosses.append(SENSE_SEPARATOR.join(filter(None, dict.fromkeys(senses))))
    return glosses


def _longest_first(
    text: list[str], phrases: dict[str, str], glosses: dict[str, str]
) -> Iterator[str]:
    start = 0
    while start < len(text):
        for end in range(min(start + LONGEST_PHRASE, len(text)), start + 1, -1):
            if gloss := phrases.get(" ".join(text[start:end])):
                break
        else:
            end, gloss = start + 1, glosses[text[start]]
        yield gloss
        start = end
