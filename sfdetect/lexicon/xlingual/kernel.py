"""One epoch of XlingualEmb (Duong et al. 2016), compiled. One thread, so that runs repeat."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Floats = NDArray[np.float32]

_compiled = njit(cache=True, fastmath=True, error_model="numpy")
_inlined = njit(fastmath=True, error_model="numpy", forceinline=True)


@_compiled
def train_epoch(
    inputs: Floats,
    outputs: Floats,
    words: Ids,
    sentence_spans: Offsets,
    translations: Ids,
    translation_starts: Offsets,
    noise: Ids,
    window: int,
    negatives: int,
    delta: float,
    rates: Floats,
    random: np.random.Generator,
) -> None:
    """CBOW with negative sampling, where the centre word and one translation are both positives.

    Sentence `i` is `words[sentence_spans[i, 0]:sentence_spans[i, 1]]` and learns at `rates[i]`.
    """
    context = np.empty(inputs.shape[1], np.float32)
    error = np.empty_like(context)
    for sentence in range(len(sentence_spans)):
        start, end = sentence_spans[sentence]
        if end - start < 2:
            continue
        rate = rates[sentence]
        pull = np.float32(2 * delta * rate)
        for position in range(start, end):
            reach = 1 + int(random.random() * window)
            first, last = max(start, position - reach), min(end, position + reach + 1)
            context[:] = 0
            for neighbour in range(first, last):
                if neighbour != position:
                    _add(context, inputs[words[neighbour]], np.float32(1 / (last - first - 1)))

            centre = words[position]
            candidates = translations[translation_starts[centre] : translation_starts[centre + 1]]
            translation = choose_translation(inputs, candidates, context, centre)
            error[:] = 0
            _learn(inputs[centre], outputs[centre], context, error, 1, rate, pull)
            if translation >= 0:
                _learn(inputs[translation], outputs[translation], context, error, 1, rate, pull)
            for _ in range(negatives):
                other = noise[int(random.random() * len(noise))]
                if other != centre and other != translation:
                    _learn(inputs[other], outputs[other], context, error, 0, rate, pull)

            for neighbour in range(first, last):
                if neighbour != position:
                    _add(inputs[words[neighbour]], error, np.float32(1))


@_compiled
def choose_translation(inputs: Floats, candidates: Ids, context: Floats, centre: int) -> int:
    """The candidate with the highest cosine to the context plus the centre word, or -1."""
    if len(candidates) < 2:
        return candidates[0] if len(candidates) else -1
    best, best_score = candidates[0], np.float32(-1e30)
    for candidate in candidates:
        vector = inputs[candidate]
        along = _dot(vector, context) + _dot(vector, inputs[centre])
        score = along / np.sqrt(_dot(vector, vector) + np.float32(1e-12))
        if score > best_score:
            best, best_score = candidate, score
    return best


@_inlined
def _learn(
    word_input: Floats,
    word_output: Floats,
    context: Floats,
    error: Floats,
    label: int,
    rate: np.float32,
    pull: np.float32,
) -> None:
    """A logistic step on one word, and a step on the penalty that ties its two vectors."""
    logit = min(max(float(_dot(word_output, context)), -20.0), 20.0)
    step = np.float32(rate * (label - 1 / (1 + np.exp(-logit))))
    _add(error, word_output, step)
    _add(word_output, context, step)
    for column in range(len(context)):
        gap = pull * (word_output[column] - word_input[column])
        word_output[column] -= gap
        word_input[column] += gap


@_inlined
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for column in range(len(left)):
        total += left[column] * right[column]
    return total


@_inlined
def _add(total: Floats, vector: Floats, weight: np.float32) -> None:
    for column in range(len(total)):
        total[column] += weight * vector[column]
