"""Cutting unlabelled text into pieces of the size that a teacher reads well."""

import hashlib
import textwrap
from collections.abc import Iterable, Iterator

from sfdetect.text.tokens import sentences

_LONGEST = 400
_SHORT = 160


def passages(text: str) -> Iterator[str]:
    """A short message whole; a longer text by the sentence, with short ones joined."""
    pending = ""
    for sentence in sentences(text):
        for piece in textwrap.wrap(sentence, _LONGEST) if len(sentence) > _LONGEST else [sentence]:
            if pending and len(pending) + len(piece) > _SHORT:
                yield pending
                pending = ""
            pending = f"{pending} {piece}".lstrip()
    if pending:
        yield pending


def sample_passages(texts: Iterable[str], most: int) -> list[str]:
    """Distinct passages, drawn by hash so that adding text changes the sample only a little."""
    distinct = {passage for text in texts for passage in passages(text)}
    return sorted(distinct, key=lambda passage: hashlib.sha256(passage.encode()).digest())[:most]
