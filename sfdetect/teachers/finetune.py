"""Fine-tuning a teacher on the English corpus, once for all of a user's projects."""

import logging
import math
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from sfdetect.files import replacing
from sfdetect.model.losses import sigmoid_loss
from sfdetect.model.source import Source
from sfdetect.pretrained import device
from sfdetect.progress import track
from sfdetect.teachers.recipes import Recipe
from sfdetect.teachers.salad import as_gloss
from sfdetect.teachers.teacher import Teacher

logger = logging.getLogger(__name__)

_BATCH = 32
_BATCHES_SORTED_TOGETHER = 30
_HEAD_RATE = 2e-3
_WARM_UP = 0.06
# A small corpus gets more epochs, up to a point.
_FEWEST_STEPS, _MOST_EPOCHS = 200, 40


def fine_tune(recipe: Recipe, corpus: Source, weights: Path) -> None:
    logger.info("Fine-tuning %s on the English corpus. This is done once.", recipe.encoder)
    random = np.random.default_rng(0)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        teacher = Teacher(recipe.encoder, corpus.labels.shape[1], recipe.frozen_layers).train()
        per_epoch = math.ceil(len(corpus.texts) / _BATCH)
        epochs = min(max(recipe.epochs, math.ceil(_FEWEST_STEPS / per_epoch)), _MOST_EPOCHS)
        steps = epochs * per_epoch
        tuned = [weight for weight in teacher.encoder.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(tuned, recipe.learning_rate, fused=True)
        optimiser.add_param_group({"params": teacher.head.parameters(), "lr": _HEAD_RATE})
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
        )
        labels = torch.from_numpy(corpus.labels).to(device())
        for epoch in range(epochs):
            texts = corpus.texts
            pieces = teacher.pieces([as_gloss(t, random) for t in texts] if recipe.gloss else texts)
            for rows in track(_batches(pieces, random), f"Teacher, epoch {epoch + 1}/{epochs}"):
                sigmoid_loss(teacher([pieces[row] for row in rows]), labels[rows]).mean().backward()
                torch.nn.utils.clip_grad_norm_(tuned, 1.0)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()
    with replacing(weights) as partial:
        save_file(teacher.trained_weights(), partial)


def _batches(pieces: list[list[int]], random: np.random.Generator) -> list[list[int]]:
    """Random batches of texts with similar lengths, so that little time goes on padding."""
    order = random.permutation(len(pieces)).tolist()
    pool = _BATCH * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(order), pool):
        order[start : start + pool] = sorted(
            order[start : start + pool], key=lambda r: len(pieces[r])
        )
    return [
        order[start : start + _BATCH] for start in random.permutation(range(0, len(order), _BATCH))
    ]
