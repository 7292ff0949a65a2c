"""From the network's outputs to frames: evidence, status, urgency, relief and priority."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sfdetect.lexicon.glossing import LONGEST_PHRASE, gloss_words
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.card import Card
from sfdetect.records import Evidence, Frame, rounded
from sfdetect.situations import FIELD_VALUES, describe, field_column
from sfdetect.text.chunks import Wording
from sfdetect.text.packed import Positions, starts_of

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
    starts = starts_of(chosen.sum(axis=1)).tolist()
    return [tuple(flat[start:end]) for start, end in pairwise(starts)]


def quote_evidence(
    texts: Sequence[str], rows: Positions, positions: Positions, lexicon: Lexicon
) -> list[tuple[Evidence, ...]]:
    """Turn word positions in `texts[row]` into spans with glosses, taking phrases whole."""
    wording, is_pick = Wording(texts), positions >= 0
    counts = is_pick.sum(axis=1)
    rows = np.repeat(rows, counts)
    floors, ceilings = wording.text_starts[rows], wording.text_starts[rows + 1]
    edges, glosses = _phrases_at(floors + positions[is_pick], floors, ceilings, wording, lexicon)
    spans = wording.spans(edges.ravel())
    starts, ends = spans[0::2, 0].tolist(), spans[1::2, 1].tolist()
    quotes = [texts[row][a:b] for row, a, b in zip(rows.tolist(), starts, ends, strict=True)]
    found = list(map(Evidence, starts, ends, quotes, glosses))
    # Two picks in one phrase make one quotation.
    return [
        (found[a],) if b - a == 1 else tuple({one.start: one for one in found[a:b]}.values())
        for a, b in pairwise(starts_of(counts).tolist())
    ]


def _phrases_at(
    picks: Positions, floors: Positions, ceilings: Positions, wording: Wording, lexicon: Lexicon
) -> tuple[Positions, list[str | None]]:
    """The first and last position, and the gloss, of the longest phrase or word at each pick."""
    reach = LONGEST_PHRASE - 1
    around = picks[:, None] + np.arange(-reach, reach + 1)
    in_text = (floors[:, None] <= around) & (around < ceilings[:, None])
    windows = np.full(around.shape, None)
    windows[in_text] = wording.words(around[in_text])

    before, picked, after = windows[:, reach - 1 : reach + 2].T.tolist()
    distinct = list(dict.fromkeys(picked))
    gloss_of = dict(zip(distinct, gloss_words(lexicon, distinct), strict=True))
    glosses = [gloss_of[word] or None for word in picked]
    edges = np.column_stack((picks, picks))
    for index, candidates in enumerate(map(lexicon.phrases_through, before, picked, after)):
        for phrase, place in candidates:
            if windows[index, reach - place :][: len(phrase)].tolist() == phrase:
                edges[index] += -place, len(phrase) - 1 - place
                glosses[index] = lexicon.phrases[" ".join(phrase)]
                break
    return edges, glosses
