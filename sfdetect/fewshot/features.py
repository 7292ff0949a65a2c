"""A frozen encoder's view of each instance, computed once and kept in the user's cache."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from sfdetect import pretrained
from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import Instance
from sfdetect.files import replacing
from sfdetect.progress import track
from sfdetect.resources import cache_path

logger = logging.getLogger(__name__)

TOP_LAYERS = 4  # The paper joins BERT's last four layers.
_FORMAT = 1


@dataclass(frozen=True)
class Features:
    """`anchors` and `contexts` are (instance, layer, width); layer 0 is the embeddings."""

    anchors: Tensor  # The trigger's first word.
    contexts: Tensor  # The mean of the window's word pieces.
    words: Tensor | None = None  # The top layers of every word, if asked for.
    starts: Tensor | None = None  # Each instance's first row in `words`.


def frozen_features(model: str, instances: Sequence[Instance], words: bool = False) -> Features:
    """Run `model` over the instances' windows, unless the cache has the result."""
    (folder,) = pretrained.fetch(model)
    weights = sorted((file.name, file.stat().st_mtime_ns) for file in folder.glob("*.safetensors"))
    seen = [(item.window, item.anchor) for item in instances]
    key = ascii((_FORMAT, str(folder.resolve()), weights, words, seen))
    path = cache_path("fewshot", f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors")
    if not path.is_file():
        logger.info("Encoding %d instances with %s. This is done once.", len(instances), model)
        tensors = _encode(model, instances, words)
        with replacing(path) as partial:
            save_file(tensors, partial)
    return Features(**load_file(path))


@torch.no_grad()
def _encode(model: str, instances: Sequence[Instance], words: bool) -> dict[str, Tensor]:
    tokenizer, network = pretrained.load_encoder(model)
    rows_of: dict[tuple[str, ...], list[int]] = {}
    for row, item in enumerate(instances):
        rows_of.setdefault(item.window, []).append(row)
    windows = list(rows_of)
    # Whole texts, because byte-pair tokenizers read a word by the space before it.
    pieces = tokenizer([" ".join(window) for window in windows], return_offsets_mapping=True)
    lengths = [len(ids) for ids in pieces["input_ids"]]
    _check_lengths(windows, lengths, network.config)

    width = network.config.hidden_size
    shape = (len(instances), network.config.num_hidden_layers + 1, width)
    result = {name: torch.empty(shape, dtype=torch.bfloat16) for name in ("anchors", "contexts")}
    if words:
        top = min(TOP_LAYERS, shape[1]) * width
        result["words"] = torch.empty(sum(map(len, windows)), top, dtype=torch.bfloat16)
        result["starts"] = torch.empty(len(instances), dtype=torch.long)
    start = 0
    with pretrained.fast_precision():
        for batch in track(pretrained.batches_of_one_length(pieces["input_ids"]), "Encoding"):
            ids = torch.tensor([pieces["input_ids"][index] for index in batch])
            layers = network(ids.to(network.device), output_hidden_states=True).hidden_states
            for index, states in zip(batch, torch.stack(layers, dim=2).cpu(), strict=True):
                window, rows = windows[index], rows_of[windows[index]]
                by_word = _word_means(states, pieces["offset_mapping"][index], window)
                result["anchors"][rows] = by_word[[instances[row].anchor for row in rows]]
                result["contexts"][rows] = states.mean(0).bfloat16()
                if words:
                    result["words"][start : start + len(window)] = top_layers(by_word)
                    result["starts"][rows] = start
                    start += len(window)
    return result


def top_layers(states: Tensor) -> Tensor:
    """(item, layer, width) to (item, the top layers joined)."""
    return states[:, -TOP_LAYERS:].flatten(1)


def _check_lengths(windows: list[tuple[str, ...]], lengths: list[int], config: Any) -> None:
    limit = config.max_position_embeddings - 2
    for window, length in zip(windows, lengths, strict=True):
        if length > limit:
            raise InputError(
                f"The instance that starts {' '.join(window)[:40]!r} has {length} word pieces; "
                f"the encoder reads {limit}. Give its tokens as single words."
            )


def _word_means(states: Tensor, offsets: list[tuple[int, int]], window: Sequence[str]) -> Tensor:
    """Average each word's pieces. A word that the tokenizer drops gets zeros."""
    lengths = torch.tensor([len(word) for word in window])[:, None]
    word_ends = (lengths + 1).cumsum(0) - 1
    piece_ends = torch.tensor([end for _, end in offsets])
    member = ((piece_ends > word_ends - lengths) & (piece_ends <= word_ends)).to(states.dtype)
    means = (member / member.sum(1, keepdim=True).clamp(min=1)) @ states.flatten(1)
    return means.unflatten(1, states.shape[1:]).bfloat16()
