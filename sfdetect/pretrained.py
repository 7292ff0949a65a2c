"""Fetching and running pretrained encoders. The network is used only for a missing one."""

import logging
from collections.abc import Sequence, Sized
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import UnavailableError
from sfdetect.progress import track

if TYPE_CHECKING:
    import torch

logger = logging.getLogger(__name__)

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/LaBSE"

_SIZES = {ENGLISH_ENCODER: "90 MB", MULTILINGUAL_ENCODER: "1.9 GB"}
_PIECES_PER_BATCH = 1500
_PHRASE_PIECES = 24
_WEIGHTS = "model.safetensors"
_FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt"]


def local_copy(name: str) -> Path | None:
    """The folder that holds an encoder, if `name` is one or the encoder has been downloaded."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    weights = try_to_load_from_cache(name, _WEIGHTS)
    return Path(weights).parent if isinstance(weights, str) else None


def hub_cache() -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE)


def fetch(*names: str) -> list[Path]:
    """The encoders' folders. Says what is missing, and only then downloads it."""
    from huggingface_hub import snapshot_download

    missing = [name for name in names if local_copy(name) is None]
    wanted = ", ".join(f"{name} ({_SIZES[name]})" if name in _SIZES else name for name in missing)
    if missing:
        logger.warning("Downloading once from huggingface.co: %s. No text is sent.", wanted)
    for name in missing:
        try:
            # The weights come last, because `local_copy` takes them as proof of the rest.
            snapshot_download(name, allow_patterns=_FILES)
            snapshot_download(name, allow_patterns=[_WEIGHTS])
        except Exception as error:  # The hub passes on its HTTP library's errors as they are.
            raise _unavailable(wanted) from error
    folders = [folder for folder in map(local_copy, names) if folder]
    if len(folders) < len(names):
        raise _unavailable(wanted)
    return folders


def _unavailable(wanted: str) -> UnavailableError:
    return UnavailableError(
        f"Could not download {wanted}. Run this again on a connection, or copy the Hugging Face "
        "cache from a machine that has it. `sfdetect download` fetches all that `train` needs, "
        f"and `train --light` needs only {ENGLISH_ENCODER}."
    )


def load_encoder(name: str) -> tuple[Any, Any]:
    """An encoder's tokenizer and model, ready for inference on `device()`."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

    (folder,) = fetch(name)
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    model = AutoModel.from_pretrained(folder, local_files_only=True)
    return AutoTokenizer.from_pretrained(folder, local_files_only=True), model.to(device()).eval()


def device() -> "torch.device":
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16() -> bool:
    """Whether bfloat16 runs in hardware. Emulated, it is far slower than float32."""
    import torch

    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def fast_precision() -> AbstractContextManager[Any]:
    import torch

    return torch.autocast(device().type, torch.bfloat16, enabled=has_bfloat16())


def batches_of_one_length(pieces: Sequence[Sized]) -> list[list[int]]:
    """Row numbers in batches that need no padding, which wastes time and nudges results."""
    by_length: dict[int, list[int]] = {}
    for row, ids in enumerate(pieces):
        by_length.setdefault(len(ids), []).append(row)
    return [
        rows[start : start + size]
        for length, rows in sorted(by_length.items())
        for size in [max(1, _PIECES_PER_BATCH // length)]
        for start in range(0, len(rows), size)
    ]


def embed_phrases(name: str, phrases: Sequence[str], mean: bool = False) -> NDArray[np.float32]:
    """Each short phrase's first token's state, or the `mean` of its tokens' states."""
    import torch

    tokenizer, model = load_encoder(name)
    pieces = tokenizer(list(phrases), truncation=True, max_length=_PHRASE_PIECES)["input_ids"]
    vectors = np.empty((len(phrases), model.config.hidden_size), np.float32)
    with torch.no_grad(), fast_precision():
        for rows in track(batches_of_one_length(pieces), "Encoding words"):
            states = model(torch.tensor([pieces[row] for row in rows], device=device()))[0].float()
            vectors[rows] = (states.mean(dim=1) if mean else states[:, 0]).cpu().numpy()
    return vectors
