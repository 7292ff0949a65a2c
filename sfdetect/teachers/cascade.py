"""Asking the teachers for a second opinion on the few texts where the CNN is unsure."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import UnavailableError
from sfdetect.model.aggregation import doubts
from sfdetect.model.card import Cascade
from sfdetect.model.cnn import Cnn
from sfdetect.pretrained import hub_cache, local_copy
from sfdetect.resources import cache_path
from sfdetect.teachers.cache import weights_path
from sfdetect.teachers.panel import Ask, Panel
from sfdetect.text.passages import passages

Logits = NDArray[np.float32]


def consult(
    cascade: Cascade,
    thresholds: tuple[float, ...],
    texts: Sequence[str],
    own: Logits,
    ask: Ask,
    cut: Callable[[str], Iterable[str]] = passages,
) -> Logits:
    """The CNN's `own` log-odds for each type, once the teachers have had their say in turn.

    They judge a text by its best passage. The share of one that is not asked stays with the CNN.
    """
    result, rows = own.copy(), np.flatnonzero(doubts(own, thresholds) < cascade.margin)
    split = [list(cut(texts[row])) or [""] for row in rows.tolist()]
    read = [passage for parts in split for passage in parts]
    owners = np.repeat(rows, list(map(len, split)))
    said, heard = np.zeros((len(read), own.shape[1]), np.float32), 0.0
    for opinion in cascade.opinions:
        if opinion.margin is not None:
            is_open = doubts(result[owners], thresholds) < opinion.margin
            read, owners, said = list(compress(read, is_open)), owners[is_open], said[is_open]
        if not read:
            break
        said += opinion.share * ask(opinion, read)[:, : own.shape[1]]
        heard += opinion.share
        rows, starts = np.unique(owners, return_index=True)
        pull = np.maximum.reduceat(said, starts) + heard * (cascade.shifts - own[rows])
        result[rows] = own[rows] + cascade.weight * pull
    return result


class _Teachers:
    def __init__(self, cascade: Cascade, cnn: Cnn) -> None:
        self._cascade, self._thresholds = cascade, cnn.card.thresholds
        self._panel, self._lock = Panel(cnn.lexicon), threading.Lock()

    def __call__(self, texts: Sequence[str], own: Logits) -> Logits:
        with self._lock:  # A tokenizer cannot be shared between threads.
            return consult(self._cascade, self._thresholds, texts, own, self._panel.ask)

    def load(self) -> None:
        for opinion in self._cascade.opinions:
            self._panel.teacher(opinion)


def with_teachers(cnn: Cnn) -> Cnn:
    """The CNN with its cascade. Missing teachers are an error, since the answers would change."""
    cascade = cnn.card.cascade
    if cascade is None:
        return cnn
    for opinion in cascade.opinions:
        if not (weights_path(opinion.weights).exists() and local_copy(opinion.encoder)):
            raise UnavailableError(
                f"This model consults a teacher, {opinion.encoder}, that is not on this machine. "
                "Use the CNN alone with --model cnn, or run `sfdetect train` on a connection. "
                "Without one, copy sfdetect's and Hugging Face's caches from the machine that "
                f"trained it, to {cache_path()} and {hub_cache()}."
            )
    return replace(cnn, second_opinion=_Teachers(cascade, cnn))
