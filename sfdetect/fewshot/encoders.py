"""The trainable layers that turn frozen features into one vector for each instance."""

from collections.abc import Sequence

from torch import Tensor, nn

from sfdetect import pretrained
from sfdetect.fewshot.datasets import Instance
from sfdetect.fewshot.features import frozen_features, top_layers
from sfdetect.fewshot.settings import Settings

OUTPUT_WIDTH = 512
DROPOUT = 0.5


class Encoder(nn.Module):
    """Maps positions in the instances that it was built on to vectors.

    Its state holds nothing of those instances, so it can be loaded onto others.
    """

    output_width = OUTPUT_WIDTH

    def calibrate(self, rows: Sequence[int]) -> None:
        """Estimate, from training instances, whatever is not learned by gradient."""

    def _hold(self, **features: Tensor) -> None:
        """Keep tensors that move to the device with the module but are not saved."""
        for name, tensor in features.items():
            self.register_buffer(name, tensor, persistent=False)


class BertMlp(Encoder):
    anchors: Tensor

    def __init__(self, instances: Sequence[Instance], settings: Settings) -> None:
        super().__init__()
        # Sharing BERTGCN's cache entry saves a second pass of the encoder over parsed data.
        parsed = all(item.heads for item in instances)
        features = frozen_features(settings.models[0], instances, words=parsed)
        self._hold(anchors=in_fast_precision(top_layers(features.anchors)).tanh())
        self.output = nn.Sequential(
            nn.Linear(self.anchors.shape[1], OUTPUT_WIDTH), nn.Dropout(DROPOUT)
        )

    def forward(self, rows: Tensor) -> Tensor:
        return self.output(self.anchors[rows])


def in_fast_precision(features: Tensor) -> Tensor:
    return features.bfloat16() if pretrained.has_bfloat16() else features.float()
