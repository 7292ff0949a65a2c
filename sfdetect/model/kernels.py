"""The network's forward pass as compiled loops.

A convolution over fixed words is a sum of table rows, one for each word of the window, so each
distinct word is multiplied by the filters only once. Every result is worked out alone, in a
fixed order, so it cannot depend on the texts beside it.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]

MOST_EVIDENCE = 3
_EVIDENCE_SHARE = 0.4
_FAST = {"contract", "nnan", "ninf", "nsz"}
NOTHING = -30.0
"""The log-odds of a text with no words."""


@njit(cache=True, nogil=True, fastmath=_FAST)
def project_words(
    rows: Integers,
    weights: Floats,
    gram_ids: Integers,
    gram_starts: Integers,
    vectors: Floats,
    subwords: Floats,
    taps: Floats,
    table: Floats,
) -> None:
    """Fill `table` with each word's product with every slot of every filter."""
    fixed = vectors.shape[1]
    vector = np.empty(len(taps), np.float32)
    for word in range(len(table)):
        vector[:] = 0
        for match in range(rows.shape[1]):
            _add(vector[:fixed], vectors[rows[word, match]], weights[word, match])
        first, last = gram_starts[word], gram_starts[word + 1]
        for gram in gram_ids[first:last]:
            _add(vector[fixed:], subwords[gram % len(subwords)], np.float32(1 / (last - first)))
        table[word] = 0
        for index in range(len(vector)):
            if vector[index]:
                _add(table[word], taps[index], vector[index])


@njit(cache=True, nogil=True, fastmath=_FAST)
def score_texts(
    words: Integers,
    sentence_starts: Integers,
    text_starts: Integers,
    table: Floats,
    widths: Integers,
    filter_bias: Floats,
    head: Floats,
    head_bias: Floats,
    softmax: bool,
    logits: Floats,
    best_sentences: Integers,
) -> None:
    """Fill `logits` with each text's log-odds, which are those of its best sentences."""
    filters = len(filter_bias) // len(widths)
    features = np.empty(len(filter_bias), np.float32)
    window = np.empty(filters, np.float32)
    outputs = np.empty(len(head), np.float32)
    for text in range(len(logits)):
        logits[text] = NOTHING
        best_sentences[text] = text_starts[text]
        for sentence in range(text_starts[text], text_starts[text + 1]):
            own = words[sentence_starts[sentence] : sentence_starts[sentence + 1]]
            slot = 0
            for group, width in enumerate(widths):
                most = features[group * filters : (group + 1) * filters]
                most[:] = -1e30
                for centre in range(len(own)):
                    _sum_window(window, table, own, centre, slot, width)
                    for index in range(filters):
                        most[index] = max(most[index], window[index])
                slot += width
            for index in range(len(features)):
                features[index] = max(features[index] + filter_bias[index], np.float32(0))
            for output in range(len(head)):
                outputs[output] = _dot(head[output], features) + head_bias[output]
            if softmax:
                _to_log_odds(outputs)
            for output in range(logits.shape[1]):
                if outputs[output] > logits[text, output]:
                    logits[text, output] = outputs[output]
                    best_sentences[text, output] = sentence


@njit(cache=True, nogil=True, fastmath=_FAST)
def find_evidence(
    words: Integers,
    sentence_starts: Integers,
    sentences: Integers,
    outputs: Integers,
    table: Floats,
    widths: Integers,
    filter_bias: Floats,
    head: Floats,
) -> Integers:
    """For each sentence and output, where in `words` it gets most of its logit; then -1."""
    filters = len(filter_bias) // len(widths)
    found = np.full((len(sentences), MOST_EVIDENCE), -1, np.int64)
    window, most = np.empty(filters, np.float32), np.empty(filters, np.float32)
    centres = np.zeros(filters, np.int32)
    for pair, sentence in enumerate(sentences):
        own = words[sentence_starts[sentence] : sentence_starts[sentence + 1]]
        credit = np.zeros(len(own), np.float32)
        slot = 0
        for group, width in enumerate(widths):
            most[:] = -1e30
            for centre in range(len(own)):
                _sum_window(window, table, own, centre, slot, width)
                for index in range(filters):
                    centres[index] = centre if window[index] > most[index] else centres[index]
                    most[index] = max(most[index], window[index])
            for index in range(filters):
                feature = group * filters + index
                for step in range(width if most[index] + filter_bias[feature] > 0 else 0):
                    at = centres[index] + step - (width - 1) // 2
                    if 0 <= at < len(own):
                        share = table[own[at], (slot + step) * filters + index]
                        credit[at] += head[outputs[pair], feature] * share
            slot += width
        least = max(_EVIDENCE_SHARE * credit.max(), 0)
        for rank in range(MOST_EVIDENCE):
            at = credit.argmax()
            if credit[at] > least:
                found[pair, rank] = sentence_starts[sentence] + at
                credit[at] = 0
    return found


@njit(inline="always")
def _sum_window(
    window: Floats, table: Floats, words: Integers, centre: int, slot: int, width: int
) -> None:
    filters = len(window)
    start = centre - (width - 1) // 2
    for index in range(filters):
        window[index] = 0
    for at in range(max(start, 0), min(start + width, len(words))):
        row = table[words[at], (slot + at - start) * filters :]
        for index in range(filters):
            window[index] += row[index]


@njit(inline="always")
def _add(total: Floats, row: Floats, weight: np.float32) -> None:
    for index in range(len(total)):
        total[index] += weight * row[index]


@njit(cache=True, fastmath=True)
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@njit(cache=True)
def _to_log_odds(outputs: Floats) -> None:
    most, total = outputs.max(), 0.0
    for output in outputs:
        total += np.exp(np.float64(output - most))
    for index, output in enumerate(outputs):
        rest = total - np.exp(np.float64(output - most))
        outputs[index] = output - most - np.log(max(rest, 1e-13))
