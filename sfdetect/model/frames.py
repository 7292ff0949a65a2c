"""From the network's outputs to frames: evidence, status, urgency, relief and priority."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.glossing import gloss_words
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.card import Card
from sfdetect.records import Evidence, Frame, rounded
from sfdetect.situations import FIELD_VALUES, describe, field_column
from sfdetect.text import fold, word_spans

# How much each sign raises priority. A type where delay costs lives counts in full.
_OTHER_TYPE = 0.25
_URGENT = 0.4
_BARE_PLEA = 0.9


def priorities(chances: NDArray[np.float32], card: Card) -> NDArray[np.float32]:
    """The chance, roughly, that a text is from someone whose life is at risk."""
    scores = chances[:, : len(card.type_names)]
    danger = np.array([describe(name).danger for name in card.type_names])
    safe = (1 - scores[:, danger]).prod(axis=1)
    others = scores[:, ~danger].max(axis=1, initial=0)
    safe *= 1 - (_OTHER_TYPE if danger.any() else 1) * others
    if (urgent := field_column("urgent", "yes")) in card.columns:
        # Urgency that no ordinary need explains is a plea such as "help us, we are dying".
        weight = _URGENT * others + _BARE_PLEA * (1 - others)
        safe *= 1 - weight * chances[:, card.columns.index(urgent)] ** 2
    return 1 - safe


def field_choices(chances: NDArray[np.float32], columns: Sequence[str], field: str) -> NDArray:
    """Each text's likeliest value, as a position in `FIELD_VALUES[field]`."""
    own = [columns.index(field_column(field, value)) for value in FIELD_VALUES[field]]
    return chances[:, own].argmax(axis=1)


def build_frames(
    chances: NDArray[np.float32],
    chosen: NDArray[np.bool_],
    evidence: Sequence[tuple[Evidence, ...]],
    card: Card,
) -> list[tuple[Frame, ...]]:
    """Each text's frames. `evidence` has an entry for each true cell of `chosen`, row by row."""
    rows, types = np.nonzero(chosen)
    is_need = np.array([describe(name).kind != "issue" for name in card.type_names])

    def values(field: str, names: Sequence[Any], applies: Any = True) -> list[Any]:
        if field not in card.fields:
            return [None] * len(rows)
        picked = np.array(names, object)[field_choices(chances[rows], card.columns, field)]
        return np.where(applies, picked, np.array(None)).tolist()

    flat = list(
        map(
            Frame,
            np.array(card.type_names, object)[types].tolist(),
            rounded(chances[rows, types]),
            evidence,
            values("status", FIELD_VALUES["status"]),
            values("urgent", [value == "yes" for value in FIELD_VALUES["urgent"]]),
            values("relief", FIELD_VALUES["relief"], is_need[types]),
        )
    )
    ends = np.cumsum(chosen.sum(axis=1)).tolist()
    return [tuple(flat[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def quote_evidence(
    texts: Sequence[str], rows: NDArray[np.int64], positions: NDArray[np.int64], lexicon: Lexicon
) -> list[tuple[Evidence, ...]]:
    """Turn word positions in `texts[row]` into spans with glosses, taking phrases whole."""
    quoted: list[list[Evidence]] = []
    last_row, spans = -1, []
    for row, picks in zip(rows.tolist(), positions.tolist(), strict=True):
        text = texts[row]
        if row != last_row:
            last_row, spans = row, word_spans(text)
        found: dict[int, Evidence] = {}
        for pick in picks:
            if pick >= 0:
                start, end, gloss = _phrase_around(text, spans, pick, lexicon)
                found[start] = Evidence(start, end, text[start:end], gloss)
        quoted.append(list(found.values()))

    unglossed = [one for evidence in quoted for one in evidence if one.gloss is None]
    written = list(dict.fromkeys(one.text for one in unglossed))
    glosses = dict(zip(written, gloss_words(lexicon, list(map(fold, written))), strict=True))
    for one in unglossed:
        one.gloss = glosses[one.text] or None
    return list(map(tuple, quoted))


def _phrase_around(
    text: str, spans: list[tuple[int, int]], position: int, lexicon: Lexicon
) -> tuple[int, int, str | None]:
    start, end = spans[position]
    for phrase, place in lexicon.phrases_with.get(fold(text[start:end]), ()):
        around = (
            spans[position - place : position - place + len(phrase)] if position >= place else []
        )
        if len(around) == len(phrase) and all(
            fold(text[a:b]) == word for (a, b), word in zip(around, phrase, strict=True)
        ):
            return around[0][0], around[-1][1], lexicon.phrases[" ".join(phrase)]
    return start, end, None
