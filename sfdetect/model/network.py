"""The Kim CNN, with a language head behind gradient reversal."""

from typing import NamedTuple, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from sfdetect.model.presets import Preset

SUBWORD_BUCKETS = 1 << 16
_LANGUAGE_UNITS = 100


class Batch(NamedTuple):
    """Sentences laid end to end, with enough blanks between them that no window spans two."""

    vectors: Tensor
    """The fixed vector of each distinct word."""
    grams: Tensor
    gram_starts: Tensor
    sequence: Tensor
    """1 + the distinct word at each position, or 0 for a blank."""
    positions: Tensor
    """Where the real words are in `sequence`."""
    sentence_starts: Tensor
    text_starts: Tensor


class Network(nn.Module):
    def __init__(self, preset: Preset, vector_width: int, outputs: int) -> None:
        super().__init__()
        self.widths = preset.widths
        inputs = vector_width + preset.subword_width
        features = preset.filters * len(preset.widths)
        self.subwords = nn.Parameter(torch.zeros(SUBWORD_BUCKETS, preset.subword_width))
        self.convolutions = nn.ModuleList(
            nn.Linear(width * inputs, preset.filters) for width in preset.widths
        )
        self.dropout = nn.Dropout(preset.dropout)
        self.head = nn.Linear(features, outputs)
        self.language_head = nn.Sequential(
            nn.Linear(features, _LANGUAGE_UNITS), nn.ReLU(), nn.Linear(_LANGUAGE_UNITS, 1)
        )

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each text's logits, which are its best sentence's, and each sentence's features."""
        words = batch.vectors
        if self.subwords.numel():
            grams = batch.grams % SUBWORD_BUCKETS
            spelt = functional.embedding_bag(grams, self.subwords, batch.gram_starts, mode="mean")
            words = torch.cat([words, spelt], dim=1)
        sequence = functional.embedding(batch.sequence, functional.pad(words, (0, 0, 1, 0)))
        pooled = []
        for width, convolution in zip(self.widths, self.convolutions, strict=True):
            count = len(sequence) - width + 1
            windows = torch.cat([sequence[start : start + count] for start in range(width)], dim=1)
            centred = batch.positions - (width - 1) // 2
            pooled.append(_most(convolution(windows).float(), centred, batch.sentence_starts))
        features = torch.cat(pooled, dim=1).relu()
        by_sentence = self.head(self.dropout(features)).float()
        sentences = torch.arange(len(by_sentence), device=by_sentence.device)
        return _most(by_sentence, sentences, batch.text_starts), features

    def language_logits(self, features: Tensor, reversal: float) -> Tensor:
        """The features pass unchanged, but their gradient is multiplied by `-reversal`."""
        reversed_gradient = features.detach() * (1 + reversal) - features * reversal
        return self.language_head(reversed_gradient).float().squeeze(1)

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        """The weights that tagging needs. `taps` has a block of filters for each window slot."""
        layers = cast(list[nn.Linear], self.convolutions)
        taps = [
            layer.weight.reshape(layer.out_features, width, -1).permute(2, 1, 0).flatten(1)
            for width, layer in zip(self.widths, layers, strict=True)
        ]
        weights = {
            "subwords": self.subwords,
            "taps": torch.cat(taps, dim=1),
            "filter_bias": torch.cat([layer.bias for layer in layers]),
            "head": self.head.weight,
            "head_bias": self.head.bias,
        }
        return {name: value.detach().cpu().numpy().copy() for name, value in weights.items()}


def _most(values: Tensor, rows: Tensor, starts: Tensor) -> Tensor:
    """The maximum of each run of `rows`."""
    return functional.embedding_bag(rows, values, starts, mode="max")
