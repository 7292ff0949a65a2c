"""Training the network on any mix of sources."""

import copy
import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from sfdetect.lexicon.learning import Embeddings
from sfdetect.model.batches import Batcher
from sfdetect.model.losses import sigmoid_loss, softmax_loss
from sfdetect.model.network import Network
from sfdetect.model.presets import Preset
from sfdetect.model.source import Source
from sfdetect.pretrained import device, fast_precision
from sfdetect.progress import track

_HELD_OUT_SHARE = 0.05
_MOST_HELD_OUT = 1000
# A small source is too precious to hold any of it out.
_FEWEST_TO_SPARE = 1000
_ONE_IN_FOR_STOPPING = 10
_FEWEST_STEPS_AN_EPOCH = 50


def train_network(
    sources: Sequence[Source],
    unlabelled: Sequence[str],
    embeddings: Embeddings,
    preset: Preset,
    seed: int,
) -> Network:
    """`unlabelled` is target-language text for the language head."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return _Training(sources, unlabelled, embeddings, preset, seed).run()


class _Training:
    def __init__(
        self,
        sources: Sequence[Source],
        unlabelled: Sequence[str],
        embeddings: Embeddings,
        preset: Preset,
        seed: int,
    ) -> None:
        self.preset = preset
        self.random = np.random.default_rng(seed)
        sizes = [len(source.texts) for source in sources]
        extra = unlabelled if preset.reversal else []
        texts = [text for source in sources for text in source.texts]
        self.batcher = Batcher([*texts, *extra], embeddings, preset.widths)
        self.labels = torch.from_numpy(np.concatenate([source.labels for source in sources]))
        self.weights = torch.from_numpy(np.repeat([source.weight for source in sources], sizes))
        self.english = np.repeat([*(s.english for s in sources), False], [*sizes, len(extra)])
        self.unlabelled = len(texts) + np.arange(len(extra))

        rows = [self.random.permutation(size) + sum(sizes[:n]) for n, size in enumerate(sizes)]
        self.held_out = np.concatenate([own[: _held_out_count(len(own))] for own in rows])
        if not len(self.held_out) and preset.patience < preset.epochs:
            largest = max(rows, key=len)  # Stopping early needs something to go by.
            self.held_out = largest[: len(largest) // _ONE_IN_FOR_STOPPING]
        self.training = np.setdiff1d(np.arange(len(texts)), self.held_out)
        outputs = self.labels.shape[1] + preset.softmax
        self.network = Network(preset, embeddings.vectors.shape[1], outputs).to(device())
        if not preset.softmax:
            rates = self.labels.nanmean(dim=0).nan_to_num(0.5).clamp(0.001, 0.999)
            self.network.head.bias.data = rates.logit().to(device())

    def run(self) -> Network:
        preset, network = self.preset, self.network
        per_epoch = max(math.ceil(len(self.training) / preset.batch_size), _FEWEST_STEPS_AN_EPOCH)
        optimiser = torch.optim.Adam(network.parameters(), preset.learning_rate, fused=True)
        best_loss, best_epoch, best_state = math.inf, 0, network.state_dict()
        for epoch in range(preset.epochs):
            order = np.resize(
                self.random.permutation(self.training), (per_epoch, preset.batch_size)
            )
            blanked = self.random.random(len(self.batcher.reading.words)) < preset.word_dropout
            network.train()
            for step, rows in enumerate(track(order, f"Training, epoch {epoch + 1}")):
                progress = (epoch + step / per_epoch) / preset.epochs
                if preset.rate_decay:
                    optimiser.param_groups[0]["lr"] = preset.learning_rate * (1 - progress)
                self._training_loss(rows, blanked, progress).backward()
                optimiser.step()
                optimiser.zero_grad()
            loss = self._held_out_loss()
            if loss <= best_loss:
                best_loss, best_epoch, best_state = loss, epoch, copy.deepcopy(network.state_dict())
            elif epoch - best_epoch >= preset.patience:
                break
        network.load_state_dict(best_state)
        return network.eval()

    def _training_loss(
        self, rows: NDArray[np.int64], blanked: NDArray[np.bool_], progress: float
    ) -> Tensor:
        # The language head sees as much target-language text as English.
        lacking = max(0, 2 * self.english[rows].sum() - len(rows)) if len(self.unlabelled) else 0
        texts = np.r_[rows, self.random.choice(self.unlabelled, lacking)]
        with fast_precision():
            logits, features = self.network(self.batcher.batch(texts, blanked))
        loss = self._label_loss(logits[: len(rows)], rows)
        if not self.preset.reversal:
            return loss
        ramp = 2 / (1 + math.exp(-10 * progress)) - 1
        guesses = self.network.language_logits(features, self.preset.reversal * ramp)
        english = np.repeat(self.english[texts], np.diff(self.batcher.reading.text_starts)[texts])
        truth = torch.from_numpy(english).to(guesses)
        return loss + functional.binary_cross_entropy_with_logits(guesses, truth)

    def _held_out_loss(self) -> float:
        if not len(self.held_out):
            return 0.0
        with torch.no_grad():
            logits, _ = self.network.eval()(self.batcher.batch(self.held_out))
            return self._label_loss(logits, self.held_out).item()

    def _label_loss(self, logits: Tensor, rows: NDArray[np.int64]) -> Tensor:
        loss = softmax_loss if self.preset.softmax else sigmoid_loss
        return (loss(logits, self.labels[rows].to(logits)) * self.weights[rows].to(logits)).mean()


def _held_out_count(size: int) -> int:
    return min(int(size * _HELD_OUT_SHARE), _MOST_HELD_OUT) if size >= _FEWEST_TO_SPARE else 0
