"""A model's folder: `model.json`, and the two files that it names by their checksums.

Replacing `model.json` is the one step that changes the model, so a kill leaves the old or the new.
"""

import dataclasses
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from sfdetect.errors import ModelError, NewerModelError
from sfdetect.files import PARTIAL_PREFIX, replacing, write_text
from sfdetect.lexicon.lexicon import Lexicon
from sfdetect.model.card import Card
from sfdetect.model.cnn import Cnn
from sfdetect.project.layout import MODEL_FILE

MODEL_FORMAT = 2
"""Format 1 is the same without `Opinion.margin`."""

_SUFFIXES = {"weights": ".safetensors", "lexicon": ".json"}
_NAME_DIGITS = 12


def save_model(model: Cnn, folder: Path) -> None:
    lexicon = model.lexicon
    arrays = {name: np.ascontiguousarray(array) for name, array in model.arrays.items()}
    if lexicon.rarity is not None:
        arrays["rarity"] = lexicon.rarity
    words = {name: getattr(lexicon, name) for name in ("listed", "glosses", "phrases", "english")}
    contents = {
        "weights": safetensors.numpy.save(arrays),
        "lexicon": json.dumps(words, ensure_ascii=False, indent=0).encode(),
    }
    checksums = {part: hashlib.sha256(data).hexdigest() for part, data in contents.items()}
    for part, data in contents.items():
        with replacing(_part_path(folder, part, checksums[part])) as partial:
            partial.write_bytes(data)
    described = {"format": MODEL_FORMAT, "sha256": checksums, **dataclasses.asdict(model.card)}
    write_text(folder / MODEL_FILE, json.dumps(described, ensure_ascii=False, indent=1) + "\n")

    current = {_part_path(folder, part, checksum) for part, checksum in checksums.items()}
    earlier = [f"{part}-{'[0-9a-f]' * _NAME_DIGITS}{suffix}" for part, suffix in _SUFFIXES.items()]
    for pattern in (*earlier, f"{PARTIAL_PREFIX}*"):
        for stale in set(folder.glob(pattern)) - current:
            stale.unlink()


def load_card(folder: Path) -> Card:
    return _read_description(folder)[0]


def load_model(folder: Path) -> Cnn:
    card, checksums = _read_description(folder)
    contents = {}
    for part, checksum in checksums.items():
        path = _part_path(folder, part, checksum)
        try:
            contents[part] = path.read_bytes()
        except FileNotFoundError as error:
            if _read_description(folder)[1] != checksums:  # Another command has just retrained.
                return load_model(folder)
            raise _damaged(path, "is missing") from error
        if hashlib.sha256(contents[part]).hexdigest() != checksum:
            raise _damaged(path, "is cut short or damaged")
    arrays = safetensors.numpy.load(contents["weights"])
    lexicon = Lexicon(**json.loads(contents["lexicon"]), rarity=arrays.pop("rarity", None))
    return Cnn(card, lexicon, arrays)


def _read_description(folder: Path) -> tuple[Card, dict[str, str]]:
    path = folder / MODEL_FILE
    try:
        described: dict[str, Any] = json.loads(path.read_bytes())
        if (version := described.pop("format")) > MODEL_FORMAT:
            raise NewerModelError(
                f"{path} has format {version}, and this sfdetect reads format {MODEL_FORMAT}. "
                "Upgrade sfdetect to open it."
            )
        checksums = described.pop("sha256")
        return Card.from_json(described), {part: str(checksums[part]) for part in _SUFFIXES}
    except FileNotFoundError as error:
        raise ModelError(f"{folder} holds no model. Run `sfdetect train` first.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(path, "is cut short or damaged") from error


def _part_path(folder: Path, part: str, checksum: str) -> Path:
    return folder / f"{part}-{checksum[:_NAME_DIGITS]}{_SUFFIXES[part]}"


def _damaged(path: Path, how: str) -> ModelError:
    return ModelError(f"{path} {how}. Copy the model again, or run `sfdetect train`.")
