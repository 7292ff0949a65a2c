"""The network's forward pass as compiled loops.

A convolution over fixed words is a sum of table rows, one for each word of the window, so each
distinct word is multiplied by the filters only once. Every result is worked out alone, in a
fixed order, so it cannot depend on the texts beside it.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.integer]

MOST_EVIDENCE = 3
_EVIDENCE_SHARE = 0.4
_ROWS_AT_ONCE, _WORDS_AT_ONCE = 8, 16
_FAST = {"contract", "nnan", "ninf", "nsz"}
NOTHING = -30.0
"""The log-odds of a text with no words."""


def blocks_of(widths: Sequence[int], filters: int) -> Integers:
    """A row for each block of filters: its width, its size, and its first feature and column."""
    blocks: list[list[int]] = []
    for group, width in enumerate(widths):
        if blocks and width == blocks[-1][0] == 1:
            blocks[-1][1] += filters  # Their columns adjoin, and one long loop is quicker.
        else:
            blocks.append([width, filters, group * filters, sum(widths[:group]) * filters])
    return np.array(blocks, np.int64)


@njit(cache=True, nogil=True, fastmath=_FAST)
def project_words(
    rows: Integers,
    weights: Floats,
    gram_ids: Integers,
    gram_starts: Integers,
    vectors: Floats,
    products: Floats,
    subwords: Floats,
    taps: Floats,
    table: Floats,
) -> None:
    """Fill `table` with each word's product with every slot of every filter.

    A word's `rows` are looked up in `vectors`, or else in their ready `products`.
    """
    fixed, last_bucket = vectors.shape[1], np.uint64(len(subwords) - 1)
    inputs = np.empty((_WORDS_AT_ONCE, len(taps)), np.float32)
    for start in range(0, len(table), _WORDS_AT_ONCE):
        end = min(start + _WORDS_AT_ONCE, len(table))
        inputs[:] = 0
        for word in range(start, end):
            for match in range(rows.shape[1]):
                _add(inputs, word - start, 0, vectors, rows[word, match], weights[word, match])
            first, last = gram_starts[word], gram_starts[word + 1]
            share = np.float32(1 / max(last - first, 1))
            for at in range(first, last):
                _add(inputs, word - start, fixed, subwords, gram_ids[at] & last_bucket, share)
        multiply(inputs, taps, table[start:end])
        for word in range(start, end):
            for match in range(rows.shape[1]):
                _add(table, word, 0, products, rows[word, match], weights[word, match])


@njit(cache=True, nogil=True, fastmath=_FAST)
def score_texts(
    words: Integers,
    sentence_starts: Integers,
    text_starts: Integers,
    table: Floats,
    blocks: Integers,
    filter_bias: Floats,
    head: Floats,
    head_bias: Floats,
    softmax: bool,
    logits: Floats,
    best_sentences: Integers,
) -> None:
    """Fill `logits` with each text's log-odds, which are those of its best sentences."""
    features = np.empty(len(filter_bias), np.float32)
    window = np.empty(len(filter_bias), np.float32)
    outputs = np.empty(len(head), np.float32)
    for text in range(len(logits)):
        logits[text] = NOTHING
        has_words = text_starts[text] < text_starts[text + 1]
        best_sentences[text] = text_starts[text] if has_words else -1
        for sentence in range(text_starts[text], text_starts[text + 1]):
            first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
            features[:] = -1e30
            for centre in range(first, last):
                _convolve(window, table, blocks, words, first, centre, last)
                for index in range(len(window)):
                    features[index] = max(features[index], window[index])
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
    blocks: Integers,
    filter_bias: Floats,
    head: Floats,
    found: Integers,
) -> None:
    """Fill `found` with where in `words` each sentence gets most of its output's logit."""
    window, most = np.empty_like(filter_bias), np.empty_like(filter_bias)
    centres = np.zeros(len(filter_bias), np.int32)
    for pair, sentence in enumerate(sentences):
        if sentence < 0:
            continue
        first, last = sentence_starts[sentence], sentence_starts[sentence + 1]
        most[:] = -1e30
        for centre in range(first, last):
            _convolve(window, table, blocks, words, first, centre, last)
            for index in range(len(window)):
                centres[index] = np.int32(centre) if window[index] > most[index] else centres[index]
                most[index] = max(most[index], window[index])
        credit = np.zeros(last - first, np.float32)
        for block in range(len(blocks)):
            width, filters, feature, column = blocks[block]
            for index in range(filters):
                own = feature + index
                for step in range(width if most[own] + filter_bias[own] > 0 else 0):
                    at = centres[own] + step - (width - 1) // 2
                    if first <= at < last:
                        share = table[words[at], column + step * filters + index]
                        credit[at - first] += head[outputs[pair], own] * share
        least = max(_EVIDENCE_SHARE * credit.max(), 0)
        for rank in range(MOST_EVIDENCE):
            at = credit.argmax()
            if credit[at] > least:
                found[pair, rank] = first + at
                credit[at] = 0


@njit(cache=True, nogil=True)
def known_shares(
    words: Integers, sentence_starts: Integers, text_starts: Integers, tallies: NDArray[np.bool_]
) -> Floats:
    """`tallies` says of each word whether it is known, and whether it counts."""
    shares = np.empty(len(text_starts) - 1, np.float32)
    for text in range(len(shares)):
        known = counted = 0
        for at in range(sentence_starts[text_starts[text]], sentence_starts[text_starts[text + 1]]):
            known += tallies[words[at], 0]
            counted += tallies[words[at], 1]
        shares[text] = known / max(counted, 1)
    return shares


@njit(inline="always")
def _convolve(
    window: Floats,
    table: Floats,
    blocks: Integers,
    words: Integers,
    first: int,
    centre: int,
    last: int,
) -> None:
    """Fill `window` with every filter's value at `centre`, in the sentence `first` to `last`."""
    for block in range(len(blocks)):
        width, filters = blocks[block, 0], blocks[block, 1]
        start = centre - (width - 1) // 2
        for at in range(max(start, first), min(start + width, last)):
            # Unsigned positions cannot count from the end, which lets the loops use vectors.
            word, feature = np.uint64(words[at]), np.uint64(blocks[block, 2])
            column = np.uint64(blocks[block, 3] + (at - start) * filters)
            if at == max(start, first):
                for index in range(np.uint64(filters)):
                    window[feature + index] = table[word, column + index]
            else:
                for index in range(np.uint64(filters)):
                    window[feature + index] += table[word, column + index]


@njit(cache=True, nogil=True, fastmath=_FAST)
def multiply(inputs: Floats, matrix: Floats, products: Floats) -> None:
    """Not BLAS, whose rounding depends on how many words it is given at once."""
    whole = len(matrix) - len(matrix) % _ROWS_AT_ONCE
    for start in range(0, len(products), _WORDS_AT_ONCE):
        end = min(start + _WORDS_AT_ONCE, len(products))
        products[start:end] = 0
        # A few rows of the matrix serve several words while they are in the nearest cache.
        for first in range(0, whole, _ROWS_AT_ONCE):
            rows = matrix[first : first + _ROWS_AT_ONCE]
            for word in range(start, end):
                factors, totals = inputs[word, first:], products[word]
                for column in range(len(totals)):
                    total = totals[column]
                    for row in range(_ROWS_AT_ONCE):
                        total += factors[row] * rows[row, column]
                    totals[column] = total
        for word in range(start, end):
            for row in range(whole, len(matrix)):
                _add(products, word, 0, matrix, row, inputs[word, row])


@njit(inline="always")
def _add(
    totals: Floats, into: int, column: int, parts: Floats, row: int, weight: np.float32
) -> None:
    """Add a multiple of a row of `parts` to a row of `totals`, from this column on."""
    if weight:
        for index in range(np.uint64(parts.shape[1])):
            totals[np.uint64(into), np.uint64(column) + index] += (
                weight * parts[np.uint64(row), index]
            )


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
