"""New types beside a model: `new-types.json`, and the arrays that it names by their checksum.

Replacing the JSON file is the one step that changes them, so a kill leaves the old or the new.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import safetensors.numpy

from sfdetect.errors import ModelError, NewerModelError
from sfdetect.fewshot.new_types.tagging import Detector, Space
from sfdetect.files import replacing, write_text
from sfdetect.model.cnn import Cnn

DETECTORS_FILE = "new-types.json"
DETECTORS_FORMAT = 1

_ARRAYS_FILE = "new-types-{}.safetensors"
_NAME_DIGITS = 12


def save_detectors(detectors: Mapping[str, Detector], model: Cnn, folder: Path) -> None:
    """With no detectors, the folder is left with no trace of new types."""
    current = None
    if detectors:
        data = safetensors.numpy.save(
            {
                f"{name}.{part}": array
                for name, one in detectors.items()
                for part, array in {"prototype": one.prototype, **one.space._asdict()}.items()
            }
        )
        checksum = hashlib.sha256(data).hexdigest()
        with replacing(current := _arrays_path(folder, checksum)) as partial:
            partial.write_bytes(data)
        described = {
            "format": DETECTORS_FORMAT,
            "sha256": checksum,
            "model": model.card.training["inputs"],
            "types": {
                name: {"threshold": one.least_similarity, "cues": one.cues, "inputs": one.inputs}
                for name, one in detectors.items()
            },
        }
        text = json.dumps(described, ensure_ascii=False, indent=1)
        write_text(folder / DETECTORS_FILE, text + "\n")
    else:
        (folder / DETECTORS_FILE).unlink(missing_ok=True)
    for stale in folder.glob(_ARRAYS_FILE.format("[0-9a-f]" * _NAME_DIGITS)):
        if stale != current:
            stale.unlink()


def load_detectors(model: Cnn, folder: Path) -> dict[str, Detector]:
    path = folder / DETECTORS_FILE
    if not path.exists():
        return {}
    try:
        described = json.loads(path.read_bytes())
        if described["format"] > DETECTORS_FORMAT:
            raise NewerModelError(f"{path} comes from a newer sfdetect. Upgrade to open it.")
        if described["model"] != model.card.training["inputs"]:
            raise ModelError(f"{path} belongs to another model. Export the model again.")
        data = _arrays_path(folder, described["sha256"]).read_bytes()
        if hashlib.sha256(data).hexdigest() != described["sha256"]:
            raise ValueError("the checksum differs")
        arrays = safetensors.numpy.load(data)
        return {
            name: Detector(
                Space(*(arrays[f"{name}.{part}"] for part in Space._fields)),
                arrays[f"{name}.prototype"],
                float(one["threshold"]),
                tuple(one["cues"]),
                one["inputs"],
            )
            for name, one in described["types"].items()
        }
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{path} or its arrays are missing or damaged. Copy or export the model again."
        ) from error


def _arrays_path(folder: Path, checksum: str) -> Path:
    return folder / _ARRAYS_FILE.format(checksum[:_NAME_DIGITS])
