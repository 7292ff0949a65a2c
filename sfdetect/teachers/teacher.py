"""A pretrained encoder with a linear head on every token."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor, nn

from sfdetect.pretrained import batches_of_one_length, device, fast_precision, load_encoder
from sfdetect.progress import track

MAX_PIECES = 128
_RARE = -4.0


class Teacher(nn.Module):
    def __init__(self, encoder_name: str, outputs: int, frozen_layers: int = 0) -> None:
        super().__init__()
        self.tokenizer, self.encoder = load_encoder(encoder_name)
        self.encoder.pooler = None
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:frozen_layers].requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, outputs, device=device())
        nn.init.zeros_(self.head.weight)
        nn.init.constant_(self.head.bias, _RARE)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        whole = [text.encode(errors="replace").decode() for text in texts]  # No half emoji.
        return self.tokenizer(whole, truncation=True, max_length=MAX_PIECES)["input_ids"]

    def forward(self, pieces: Sequence[list[int]]) -> Tensor:
        """A soft maximum over tokens, so that one telling word can decide a long sentence."""
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, pieces)), True, -1).to(device())
        present = ids >= 0
        with fast_precision():
            states = self.encoder(input_ids=ids.clamp(min=0), attention_mask=present.long())[0]
        with torch.autocast(device().type, enabled=False):
            by_token = self.head(states.float()).masked_fill(~present[..., None], -torch.inf)
        return by_token.logsumexp(dim=1) - 0.5 * present.sum(dim=1, keepdim=True).log()

    def logits(self, texts: Sequence[str]) -> NDArray[np.float32]:
        result = np.empty((len(texts), self.head.out_features), np.float32)
        pieces = self.pieces(texts) if texts else []
        # Staying inside one autocast block keeps its converted weights between batches.
        with torch.no_grad(), fast_precision():
            for rows in track(batches_of_one_length(pieces), "Asking a teacher"):
                result[rows] = self([pieces[row] for row in rows]).cpu().numpy()
        return result

    def trained_weights(self) -> dict[str, Tensor]:
        return {
            name: weight.data for name, weight in self.named_parameters() if weight.requires_grad
        }


def load_teacher(encoder_name: str, weights: Path) -> Teacher:
    trained = load_file(weights)
    teacher = Teacher(encoder_name, len(trained["head.bias"]))
    teacher.load_state_dict(trained, strict=False)
    return teacher
