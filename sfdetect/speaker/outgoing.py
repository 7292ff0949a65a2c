"""Making sure that a new sheet takes the place of nobody's work."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sfdetect.errors import InputError, OutputError
from sfdetect.files import refuse_replacing
from sfdetect.project import Project

SHEET_SUFFIXES = (".xlsx", ".csv", ".tsv")


def check_output(
    project: Project, path: Path, suffixes: Sequence[str], is_imported: Callable[[], bool]
) -> None:
    """`is_imported` reads the file now at `path`, and says if the project has all its answers."""
    if path.suffix.lower() not in suffixes:
        raise OutputError(f"{path} cannot hold a sheet. End its name in {', '.join(suffixes)}.")
    refuse_replacing(path, project.input_paths())
    try:
        is_spare = not path.exists() or not path.stat().st_size or is_imported()
    except InputError:
        is_spare = False
    if not is_spare:
        raise OutputError(
            f"{path} exists, and may hold answers that have not been imported. "
            "Import it first, or choose another name."
        )
