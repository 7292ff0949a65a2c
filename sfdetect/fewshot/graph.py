"""BERTGCN: a BiLSTM and two graph convolutions over the dependency parse."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor, nn

from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import Instance
from sfdetect.fewshot.encoders import DROPOUT, OUTPUT_WIDTH, Encoder, in_fast_precision
from sfdetect.fewshot.features import frozen_features, top_layers
from sfdetect.fewshot.settings import Settings

_WORDS_PER_BLOCK = 4096


class BertGcn(Encoder):
    """`settings.width` is the LSTM's in each direction; the graph layers have twice that.

    The LSTM's input dominates the cost, so a narrow one reads only the words' first
    4 x width principal components. At the paper's width it reads them whole.
    """

    anchors: Tensor
    positions: Tensor
    lengths: Tensor
    starts: Tensor
    links: Tensor
    centre: Tensor
    components: Tensor

    def __init__(self, instances: Sequence[Instance], settings: Settings) -> None:
        super().__init__()
        if not all(item.heads for item in instances):
            raise InputError(
                "bertgcn needs a dependency parse (`heads`) for every instance, and this data "
                "set lacks some. Use --encoder bertmlp or blend."
            )
        features = frozen_features(settings.models[0], instances, words=True)
        assert features.words is not None and features.starts is not None
        self._whole_words = features.words
        self._hold(
            anchors=in_fast_precision(top_layers(features.anchors)),
            positions=torch.tensor([item.anchor for item in instances]),
            lengths=torch.tensor([len(item.window) for item in instances]),
            starts=features.starts,
            links=adjacency(instances),
        )
        whole, width = features.words.shape[1], settings.width
        read = min(whole, 4 * width)
        self._narrowed = read < whole
        self.register_buffer("centre", torch.zeros(whole))
        self.register_buffer("components", torch.zeros(whole, read if self._narrowed else 0))
        self.rightward = nn.LSTM(read, width, batch_first=True)
        self.leftward = nn.LSTM(read, width, batch_first=True)
        self.graph = nn.ModuleList(nn.Linear(2 * width, 2 * width) for _ in range(2))
        self.output = nn.Sequential(
            nn.Tanh(), nn.Dropout(DROPOUT), nn.Linear(whole + 8 * width, OUTPUT_WIDTH)
        )

    def calibrate(self, rows: Sequence[int]) -> None:
        if not self._narrowed:
            return
        picked = torch.tensor(rows)[torch.randint(len(rows), (_WORDS_PER_BLOCK,))]
        offsets = (torch.rand(len(picked)) * self.lengths.cpu()[picked]).long()
        sample = self._whole_words[self.starts.cpu()[picked] + offsets].float()
        self.centre.copy_(sample.mean(0))
        self.components.copy_(torch.pca_lowrank(sample, self.components.shape[1], niter=1)[2])

    @cached_property
    def _words(self) -> Tensor:
        """Computed at first use, which follows calibration or loading."""
        blocks = (
            in_fast_precision(block.to(self.centre.device))
            for block in self._whole_words.split(_WORDS_PER_BLOCK)
        )
        if not self._narrowed:
            return torch.cat(list(blocks))
        components, shift = in_fast_precision(self.components), self.centre @ self.components
        return torch.cat([in_fast_precision(block @ components - shift) for block in blocks])

    def forward(self, rows: Tensor) -> Tensor:
        lengths = self.lengths[rows, None]
        steps = torch.arange(int(lengths.max()), device=rows.device)
        each = torch.arange(len(rows), device=rows.device)
        # Packed sequences are slow on a processor. Reading each sentence backwards into a
        # second LSTM keeps the padding, which repeats a word, behind the real words too.
        forwards, backwards = steps.minimum(lengths - 1), (lengths - 1 - steps).clamp(min=0)
        rightward = self.rightward(self._words[self.starts[rows, None] + forwards])[0]
        leftward = self.leftward(self._words[self.starts[rows, None] + backwards])[0]
        leftward = leftward.gather(1, backwards[..., None].expand_as(leftward))
        states = [torch.cat([rightward, leftward], -1)]

        links = self.links[rows, : len(steps), : len(steps)].to(states[0].dtype)
        links = links / (links.sum(-1, keepdim=True) + 1)
        for layer in self.graph:
            states.append(layer(links @ states[-1]))
        pooled = states[-1].masked_fill((steps >= lengths)[..., None], -torch.inf).max(1).values
        at_anchor = [state[each, self.positions[rows]] for state in states]
        return self.output(torch.cat([self.anchors[rows], *at_anchor, pooled], -1))


def adjacency(instances: Sequence[Instance]) -> Tensor:
    """(instance, word, word): undirected and unlabelled, with self-loops."""
    longest = max(len(item.window) for item in instances)
    links = torch.eye(longest, dtype=torch.bool).repeat(len(instances), 1, 1).numpy()
    for matrix, item in zip(links, instances, strict=True):
        for head, word in item.edges:
            matrix[head, word] = matrix[word, head] = True
    return torch.from_numpy(links)
