"""What InterIntra and DMB-Proto add to Proto. The paper gives only their ideas."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize


def inter_intra_loss(support: Tensor) -> Tensor:
    """Distance within types plus similarity between prototypes, both as cosines.

    Raw distances would be cheapest to reduce by shrinking every vector.
    """
    unit = normalize(support, dim=-1)
    within = _mean_off_diagonal(1 - unit @ unit.mT)
    prototypes = normalize(support.mean(1), dim=-1)
    return within + _mean_off_diagonal(prototypes @ prototypes.T)


def _mean_off_diagonal(pairs: Tensor) -> Tensor:
    others = pairs[..., ~torch.eye(pairs.shape[-1], dtype=torch.bool, device=pairs.device)]
    return others.sum() / max(others.numel(), 1)


class DynamicMemory(nn.Module):
    """A prototype from passes of gated attention over a type's supports (Xiong et al. 2016)."""

    def __init__(self, width: int, hidden: int = 32, passes: int = 3) -> None:
        super().__init__()
        self.passes = passes
        self.relevance = nn.Sequential(
            nn.Linear(4 * width, hidden), nn.Tanh(), nn.Linear(hidden, 1)
        )
        self.gate = nn.Sequential(
            nn.Linear(3 * width, hidden), nn.Tanh(), nn.Linear(hidden, width), nn.Sigmoid()
        )

    def forward(self, support: Tensor) -> Tensor:
        memory = question = support.mean(1, keepdim=True)
        to_question = [support * question, (support - question).abs()]
        for _ in range(self.passes):
            views = torch.cat([*to_question, support * memory, (support - memory).abs()], -1)
            found = (self.relevance(views).softmax(1) * support).sum(1, keepdim=True)
            memory = memory.lerp(found, self.gate(torch.cat([memory, found, question], -1)))
        return memory.squeeze(1)
