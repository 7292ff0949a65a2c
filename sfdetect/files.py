"""Writing files so that a kill or a full disk never leaves half of one."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sfdetect.errors import OutputError

PARTIAL_PREFIX = ".partial-"

PathLike = str | os.PathLike[str]


def as_path(given: PathLike) -> Path:
    return Path(given).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path, with the same extension, that becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    token = secrets.token_hex(4)
    partial = path.with_name(f"{PARTIAL_PREFIX}{token}-{path.name}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        try:
            partial.replace(path)
        except PermissionError as error:
            kept = partial.replace(path.with_stem(f"{path.stem}-{token}"))
            raise OutputError(
                f"{path} cannot be replaced; it may be open in Excel. The result is kept as "
                f"{kept.name} beside it. Close {path.name} before the next run."
            ) from error
    finally:
        partial.unlink(missing_ok=True)


def refuse_replacing(output: Path, inputs: Iterable[Path]) -> None:
    """Stop before an output takes the place of an input, or joins a folder of inputs."""
    for given in filter(Path.exists, inputs):
        if output.resolve().is_relative_to(given.resolve()) or (
            output.exists() and output.samefile(given)
        ):
            raise OutputError(f"{output} would change the input {given}. Write it somewhere else.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def file_version(path: Path) -> tuple[int, int]:
    """Changes when the file is written to, and costs no reading."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and contents of a folder's files."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        listing = [(file.relative_to(path).as_posix(), digest(file)) for file in files]
        return hashlib.sha256(ascii(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
