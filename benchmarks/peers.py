"""What a user could do instead, from the same English data. Each gives log-odds for some texts."""

import random
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from sfdetect.lexicon.dictionary import Dictionary
from sfdetect.lexicon.english import unit_rows
from sfdetect.model.aggregation import log_odds
from sfdetect.model.source import Source
from sfdetect.pretrained import (
    MULTILINGUAL_ENCODER,
    batches_of_one_length,
    device,
    fast_precision,
    load_encoder,
)
from sfdetect.teachers.cache import ensure_teacher
from sfdetect.teachers.recipes import MULTILINGUAL
from sfdetect.teachers.teacher import MAX_PIECES, load_teacher
from sfdetect.text import words

Peer = Callable[[Sequence[str]], np.ndarray]


def fine_tuned_labse(corpus: Source) -> Peer:
    """The multilingual teacher on its own is exactly this peer."""
    return load_teacher(MULTILINGUAL.encoder, ensure_teacher(MULTILINGUAL, corpus)).logits


def frozen_labse(corpus: Source, types: int) -> Peer:
    classifier = OneVsRestClassifier(LogisticRegression(C=10, max_iter=1000))
    classifier.fit(_sentence_vectors(tuple(corpus.texts)), corpus.labels[:, :types])
    return lambda texts: classifier.decision_function(_sentence_vectors(tuple(texts)))


@cache
def _sentence_vectors(texts: tuple[str, ...]) -> np.ndarray:
    tokenizer, model = load_encoder(MULTILINGUAL_ENCODER)
    pieces = tokenizer(list(texts), truncation=True, max_length=MAX_PIECES)["input_ids"]
    vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
    with torch.no_grad(), fast_precision():
        for rows in batches_of_one_length(pieces):
            ids = torch.tensor([pieces[row] for row in rows], device=device())
            vectors[rows] = model(ids).pooler_output.float().cpu().numpy()
    return unit_rows(vectors)


def train_fasttext(corpus: Source, types: int, dictionary: Dictionary):
    """fastText with character n-grams, on three word-by-word translations of the corpus."""
    import fasttext

    choose = random.Random(0).choice
    with tempfile.TemporaryDirectory() as folder:
        lines = [
            " ".join(
                [f"__label__{column}" for column in np.flatnonzero(labels[:types])]
                or ["__label__-1"]
            )
            + "".join(f" {choose(dictionary.to_target.get(word, [word]))}" for word in words(text))
            for text, labels in zip(corpus.texts, corpus.labels, strict=True)
            for _ in range(3)
        ]
        random.Random(0).shuffle(lines)
        path = Path(folder, "translated.txt")
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return fasttext.train_supervised(
            str(path), loss="ova", minn=3, maxn=5, lr=0.5, epoch=10, thread=1, verbose=0
        )


def fasttext_on_translation(corpus: Source, types: int, dictionary: Dictionary) -> Peer:
    model = train_fasttext(corpus, types, dictionary)

    def logits(texts: Sequence[str]) -> np.ndarray:
        names, chances = model.predict([" ".join(words(text)) for text in texts], k=-1)
        scores = np.zeros((len(texts), types + 1))
        for row, own_names, own_chances in zip(scores, names, chances, strict=True):
            row[[int(name.removeprefix("__label__")) for name in own_names]] = own_chances
        return log_odds(scores[:, :types])

    return logits
