"""Words, sentences and offsets in any script. Training and tagging both use only this."""

from sfdetect.text.folding import fold, romanise
from sfdetect.text.tokens import SENTENCE_END, Token, sentences, symbols, tokens, word_spans, words

__all__ = [
    "SENTENCE_END",
    "Token",
    "fold",
    "romanise",
    "sentences",
    "symbols",
    "tokens",
    "word_spans",
    "words",
]
