"""Our encoder: a learned weighting of several views from frozen sentence encoders.

It learns few numbers on purpose. Layers that can move the space fit the training types and
lose on unseen ones.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from sfdetect.fewshot.datasets import Instance
from sfdetect.fewshot.encoders import Encoder
from sfdetect.fewshot.features import Features, frozen_features
from sfdetect.fewshot.settings import Settings


class Blend(Encoder):
    views: Tensor
    view_of_column: Tensor
    centre: Tensor
    spread: Tensor

    def __init__(self, instances: Sequence[Instance], settings: Settings) -> None:
        super().__init__()
        views = [
            view for model in settings.models for view in _views(frozen_features(model, instances))
        ]
        widths = torch.tensor([view.shape[1] for view in views])
        self.output_width = int(widths.sum())
        self._hold(views=torch.cat(views, 1), view_of_column=torch.repeat_interleave(widths))
        self.register_buffer("centre", torch.zeros(self.output_width))
        self.register_buffer("spread", torch.ones(len(views)))
        self.log_weights = nn.Parameter(torch.zeros(len(views)))

    def calibrate(self, rows: Sequence[int]) -> None:
        """Give every view the same total variance, so that training starts from equal shares."""
        variance, mean = torch.var_mean(self.views[list(rows)], 0)
        self.centre.copy_(mean)
        totals = torch.zeros_like(self.spread).index_add(0, self.view_of_column, variance)
        self.spread.copy_(totals.sqrt().clamp(min=1e-6))

    def forward(self, rows: Tensor) -> Tensor:
        scales = self.log_weights.exp() / self.spread
        return (self.views[rows] - self.centre) * scales[self.view_of_column]


def _views(features: Features) -> list[Tensor]:
    """The trigger in the middle layers, the trigger in the last layer, and the sentence."""
    layers = features.anchors.shape[1]
    middle = range(layers // 4, layers - 1)
    summed = torch.stack([_unit(features.anchors[:, layer]) for layer in middle]).sum(0)
    return [_unit(summed), _unit(features.anchors[:, -1]), _unit(features.contexts[:, -1])]


def _unit(vectors: Tensor) -> Tensor:
    return normalize(vectors.float(), dim=-1)
