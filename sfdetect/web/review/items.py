"""Questions as the page shows them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from sfdetect.records import Frame
from sfdetect.situations import describe
from sfdetect.speaker.records import text_key
from sfdetect.speaker.selection import Question
from sfdetect.speaker.words import WordQuestion
from sfdetect.text import tokens, words
from sfdetect.text.private import mask_contacts
from sfdetect.web.review.deck import Item, key_of


def message_item(
    question: Question, frames: Iterable[Frame], type_names: Sequence[str]
) -> Item[Question]:
    spans = [
        (evidence.start, evidence.end)
        for frame in frames
        if frame.type in question.suggested
        for evidence in frame.evidence
    ]
    types = [
        {"name": one.name, "title": one.title, "description": one.description}
        for one in map(describe, type_names)
    ]
    shown: dict[str, object] = {
        "task": "message",
        "text": passage(mask_contacts(question.text), spans),
        "suggested": question.suggested,
        "types": types,
    }
    return Item(key_of(text_key(question.text)), question, shown)


def word_item(question: WordQuestion) -> Item[WordQuestion]:
    asked = set(words(question.target or question.english))
    spans = [(one.start, one.end) for one in tokens(question.example) if one.symbol in asked]
    shown: dict[str, object] = {
        "task": question.task,
        "english": question.english,
        "target": question.target,
        "sense": question.sense,
        "example": passage(question.example, spans) if question.example else None,
    }
    return Item(key_of(question.task, question.english, question.target), question, shown)


def passage(text: str, spans: Iterable[tuple[int, int]] = ()) -> dict[str, object]:
    """Text cut into plain and marked pieces here, as a browser counts an emoji as two places."""
    marked = {at for start, end in spans for at in range(start, end)}
    runs = groupby(enumerate(text), lambda place: place[0] in marked)
    pieces = [("".join(letter for _, letter in run), is_marked) for is_marked, run in runs]
    # A browser goes by the first letter, which is often that of a Latin tag such as "RT".
    kinds = Counter(map(unicodedata.bidirectional, text))
    return {
        "pieces": pieces,
        "direction": "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr",
    }
