"""An encoder with its few-shot method, and the file that stores one."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sfdetect import pretrained
from sfdetect.errors import ModelError
from sfdetect.fewshot.baselines import DynamicMemory, inter_intra_loss
from sfdetect.fewshot.blend import Blend
from sfdetect.fewshot.datasets import Instance
from sfdetect.fewshot.encoders import BertMlp, Encoder
from sfdetect.fewshot.episodes import Episode, EpisodeSampler
from sfdetect.fewshot.graph import BertGcn
from sfdetect.fewshot.proact import Task, proact_loss, query_loss
from sfdetect.fewshot.settings import Settings
from sfdetect.files import replacing

_FORMAT = 1
_ENCODERS = {"bertmlp": BertMlp, "bertgcn": BertGcn, "blend": Blend}
_ROWS_PER_BATCH = 512


class Learner(nn.Module):
    def __init__(self, instances: Sequence[Instance], settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.encoder: Encoder = _ENCODERS[settings.encoder](instances, settings)
        self.memory = DynamicMemory(self.encoder.output_width) if settings.method == "dmb" else None
        self.to(pretrained.device())

    def prototypes(self, support: Tensor) -> Tensor:
        """(type, shot, width) to (type, width). Attention plays no part outside training."""
        return support.mean(1) if self.memory is None else self.memory(support)

    def embed(self, rows: Tensor) -> Tensor:
        """A vector for each of `rows`, which may have any shape."""
        batches = rows.flatten().to(pretrained.device()).split(_ROWS_PER_BATCH)
        with pretrained.fast_precision():
            vectors = torch.cat([self.encoder(batch) for batch in batches])
        # Distances are differences of large sums, which bfloat16 would round away.
        return vectors.float().unflatten(0, rows.shape)

    def loss(self, sampler: EpisodeSampler) -> Tensor:
        """The loss of the sampler's next episode, or pair of episodes."""
        settings = self.settings
        if settings.second_task != "off":
            first, second = self._tasks(*sampler.draw_pair(settings.second_task == "memory"))
            return proact_loss(
                first, second, settings.attention, settings.consistency, settings.alpha
            )
        (task,) = self._tasks(sampler.draw())
        loss = query_loss(task.query, self.prototypes(task.support))
        return loss + inter_intra_loss(task.support) if settings.method == "interintra" else loss

    def _tasks(self, *episodes: Episode) -> list[Task]:
        vectors = self.embed(torch.stack([episode.rows for episode in episodes]))
        return [Task(*part.tensor_split([episodes[0].shots], dim=1)) for part in vectors]


def save_learner(learner: Learner, path: Path) -> None:
    """One safetensors file, with the settings in its header."""
    header = {"format": _FORMAT, "settings": learner.settings.model_dump()}
    with replacing(path) as partial:
        save_file(learner.state_dict(), partial, {"sfdetect-fewshot": json.dumps(header)})


def load_learner(path: Path, instances: Sequence[Instance]) -> Learner:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["sfdetect-fewshot"])
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header["format"] > _FORMAT:
            raise ModelError(f"{path} was made by a later release. Upgrade sfdetect to open it.")
        settings = Settings.model_validate(header["settings"])
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(
            f"{path} is not a few-shot model. Give a file made by `sfdetect fewshot train`."
        ) from error
    learner = Learner(instances, settings)
    try:
        learner.load_state_dict(state)
    except RuntimeError as error:
        raise ModelError(
            f"{path} does not fit {', '.join(settings.models)} as it is now. Train it again."
        ) from error
    return learner.eval()
