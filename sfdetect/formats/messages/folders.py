"""Which files of a folder or a zip hold messages."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePath

from sfdetect.errors import InputError

_MESSAGE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".ltf.xml", ".zip"),
)
_OTHER_FILE = "file in another format"


def message_files(folder: Path, skipped: Counter[str]) -> list[Path]:
    """The files of a folder and its subfolders that messages are read from, in order."""
    files = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return [folder / file for file in readable_files(str(folder), files, skipped)]


def readable_files(name: str, files: Sequence[PurePath], skipped: Counter[str]) -> list[PurePath]:
    hidden = (".", "~$", "__MACOSX")
    visible = [file for file in files if not any(part.startswith(hidden) for part in file.parts)]
    wanted = [file for file in visible if file.name.lower().endswith(_MESSAGE_SUFFIXES)]
    # LORELEI packs hold each document twice: as LTF, and as raw text.
    if any(file.name.endswith(".ltf.xml") for file in wanted):
        wanted = [file for file in wanted if not file.name.endswith(".rsd.txt")]
    if not wanted:
        raise InputError(
            f"{name} holds no file of messages. Give one of: {' '.join(_MESSAGE_SUFFIXES)}"
        )
    skipped.update([_OTHER_FILE] * (len(visible) - len(wanted)))
    return wanted
