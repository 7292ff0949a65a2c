"""Keeping a copy of an output's earlier contents, where tagging could not make them again."""

import json
import logging
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from sfdetect.files import file_version, replacing, write_text
from sfdetect.project import Project
from sfdetect.project.layout import INTERNAL

logger = logging.getLogger(__name__)

REPLACED = "replaced"

_SPARE = f"{INTERNAL}/outputs.json"
_MOST_COPIES, _MOST_NOTED = 20, 200
_STAMP = "%Y-%m-%d %H.%M.%S.%f"
_STAMPED = "????-??-?? ??.??.??.?????? *"


def keep_earlier(project: Project, outputs: Sequence[Path]) -> None:
    """Copy each file into the project, unless it is an output that `note_spare` has seen."""
    spare = _spare(project)
    for file in outputs:
        if file.is_file() and file.stat().st_size and file_version(file) not in spare:
            copy = project.path(REPLACED, f"{datetime.now().strftime(_STAMP)} {file.name}")
            with replacing(copy) as partial:
                shutil.copyfile(file, partial)
            logger.info("What %s held before is kept in %s.", file.name, copy.parent)
            for oldest in sorted(copy.parent.glob(_STAMPED))[:-_MOST_COPIES]:
                oldest.unlink(missing_ok=True)


def note_spare(project: Project, outputs: Sequence[Path]) -> None:
    """These files may be replaced without a copy, for as long as nobody changes them."""
    versions = [*_spare(project), *map(file_version, outputs)]
    write_text(project.path(_SPARE), json.dumps(versions[-_MOST_NOTED:]))


def _spare(project: Project) -> list[tuple[int, ...]]:
    path = project.path(_SPARE)
    return list(map(tuple, json.loads(path.read_bytes()))) if path.exists() else []
