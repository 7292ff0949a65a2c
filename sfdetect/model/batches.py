"""Cutting a set of texts into batches for the network."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from sfdetect.lexicon.learning import Embeddings
from sfdetect.model.network import Batch
from sfdetect.model.reading import Reader
from sfdetect.pretrained import device
from sfdetect.text.packed import starts_of


class Batcher:
    def __init__(self, texts: Sequence[str], embeddings: Embeddings, widths: Sequence[int]) -> None:
        self.reading, (_, matches, self._grams) = Reader(embeddings.lexicon).read(texts)
        self._vectors = matches.mix(embeddings.vectors)
        self._gap = max(widths) // 2

    def batch(self, texts: NDArray[np.int64], blanked: NDArray[np.bool_] | None = None) -> Batch:
        """The texts with these numbers. `blanked` marks the words of the reading to hide."""
        sentences, text_starts = _runs(self.reading.text_starts, texts)
        places, sentence_starts = _runs(self.reading.sentence_starts, sentences)
        distinct, words = np.unique(self.reading.words[places], return_inverse=True)
        grams, gram_starts = _runs(self._grams.starts, distinct)

        gaps = np.repeat(np.arange(1, len(sentences) + 1), np.diff(sentence_starts))
        positions = np.arange(len(words)) + self._gap * gaps
        # Rounding the length up lets the matrix library reuse its plans between batches.
        length = len(words) + self._gap * (len(sentences) + 1) + 1
        sequence = np.zeros(length + -length % 256, np.int64)
        sequence[positions] = words + 1 if blanked is None else (words + 1) * ~blanked[places]
        arrays = (
            self._vectors[distinct],
            self._grams.ids[grams].astype(np.int64),
            gram_starts[:-1],
            sequence,
            positions,
            sentence_starts[:-1],
            text_starts[:-1],
        )
        return Batch(*(torch.from_numpy(array).to(device()) for array in arrays))


def _runs(starts: NDArray[np.int64], chosen: NDArray[np.integer]) -> tuple[NDArray, NDArray]:
    """The positions that the chosen runs cover, and where each run starts among them."""
    lengths = starts[chosen + 1] - starts[chosen]
    new_starts = starts_of(lengths)
    shifts = np.repeat(starts[chosen] - new_starts[:-1], lengths)
    return np.arange(new_starts[-1]) + shifts, new_starts
