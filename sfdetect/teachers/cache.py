"""Keeping fine-tuned teachers for all of a user's projects."""

import hashlib
from pathlib import Path

from sfdetect.model.source import Source
from sfdetect.project.folder import fingerprint
from sfdetect.resources import cache_path
from sfdetect.teachers.recipes import Recipe


def weights_path(name: str) -> Path:
    return cache_path("teachers", name)


def weights_name(recipe: Recipe, corpus: Source) -> str:
    labels = hashlib.sha256(corpus.labels.tobytes()).hexdigest()
    key = fingerprint([recipe, corpus.texts, labels])
    return f"{Path(recipe.encoder).name}-{key[:16]}.safetensors"


def ensure_teacher(recipe: Recipe, corpus: Source) -> Path:
    """The fine-tuned weights, trained first if no project has needed them before."""
    from filelock import FileLock

    from sfdetect.teachers.finetune import fine_tune

    weights = weights_path(weights_name(recipe, corpus))
    weights.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(weights.with_suffix(".lock")):
        if not weights.exists():
            fine_tune(recipe, corpus, weights)
    return weights
