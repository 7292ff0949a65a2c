"""English word vectors, derived from a small sentence encoder."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from sfdetect.files import replacing
from sfdetect.formats.word2vec import WordVectors
from sfdetect.pretrained import ENGLISH_ENCODER, embed_phrases, load_encoder
from sfdetect.resources import cache_path, common_english_words

_CACHE_FILE = "english-vectors-1.safetensors"


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each row scaled to length 1. A row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@cache
def english_vectors() -> WordVectors:
    """Unit vectors of English words, commonest first.

    The columns are principal components, so `vectors[:, :n]` is the best reduction to `n`.
    """
    space = _space()
    return WordVectors(space["words"].tobytes().decode().split(), space["vectors"])


def encode_english(phrases: Sequence[str]) -> NDArray[np.float32]:
    """Vectors of any English words or phrases, in the space of `english_vectors`."""
    known = english_vectors()
    rows = np.array([known.index.get(phrase, -1) for phrase in phrases], dtype=np.int64)
    vectors = known.vectors[rows]
    if new := [phrase for phrase in phrases if phrase not in known.index]:
        space = _space()
        vectors[rows < 0] = unit_rows((_encode(new) - space["mean"]) @ space["axes"])
    return vectors


@cache
def _space() -> dict[str, NDArray[Any]]:
    path = cache_path(_CACHE_FILE)
    if not path.exists():
        pieces = load_encoder(ENGLISH_ENCODER)[0].get_vocab()
        # The encoder lists its whole words by frequency.
        ranked = sorted(pieces, key=pieces.get) + sorted(common_english_words())
        words = [
            word
            for word in dict.fromkeys(ranked)
            if word.isascii() and word.replace("'", "").isalpha()
        ]
        encoded = _encode(words)
        mean = encoded.mean(axis=0)
        centred = encoded - mean
        axes = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred)[1][:, ::-1])
        space = {
            "words": np.frombuffer(" ".join(words).encode(), np.uint8),
            "vectors": unit_rows(centred @ axes),
            "mean": mean,
            "axes": axes,
        }
        with replacing(path) as partial:
            save_file(space, partial)
    return load_file(path)


def _encode(phrases: list[str]) -> NDArray[np.float32]:
    return unit_rows(embed_phrases(ENGLISH_ENCODER, phrases, mean=True))
