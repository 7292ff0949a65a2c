"""The project folder: its lock, its inputs, and building what is missing or stale."""

import dataclasses
import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sfdetect.errors import InputError, ProjectError
from sfdetect.files import PARTIAL_PREFIX, PathLike, as_path, digest, replacing, write_text
from sfdetect.project.layout import INTERNAL, MODEL_FILE, SPEAKER_WORDS
from sfdetect.project.settings import (
    SETTINGS_FILE,
    Options,
    override,
    read_settings,
    write_settings,
)

logger = logging.getLogger(__name__)

_FILE_OPTIONS = ("corpus", "vectors", "english_vectors", "target_vectors")


class Project:
    """A folder with an `sfdetect.toml`."""

    @classmethod
    def of(cls, given: PathLike) -> "Project":
        """The project itself, or the one in a folder."""
        return given if isinstance(given, Project) else cls(given)

    def __init__(self, root: PathLike) -> None:
        self.root = as_path(root).resolve()
        if not self.path(SETTINGS_FILE).is_file():
            inside = [file.parent.name for file in sorted(self.root.glob(f"*/{SETTINGS_FILE}"))]
            example = (as_path(root) / inside[0]) if inside else "DIR"
            raise ProjectError(
                f"{self.root} is not a project: it has no {SETTINGS_FILE}. Name one with "
                f"`sfdetect -C {example}`, or start one with `sfdetect init` or `sfdetect demo`."
            )
        self.settings, self._tables = read_settings(self.path(SETTINGS_FILE))

    def __fspath__(self) -> str:
        """So a project can be given wherever its folder can."""
        return str(self.root)

    def __repr__(self) -> str:
        return f"Project({str(self.root)!r})"

    def path(self, *parts: str) -> Path:
        return self.root.joinpath(*parts)

    def table(self, name: str) -> dict[str, Any]:
        return self._tables.get(name, {})

    def options(self, table: str, defaults: Options) -> Options:
        """The dataclass `defaults`, with what the settings say under `[table]`."""
        return override(defaults, self.table(table), f"[{table}] in {SETTINGS_FILE}")

    def remember(self, table: str | None, **values: Any) -> None:
        """Store choices in the settings, so that later rebuilds make the same ones."""
        with self.locked():
            write_settings(self.path(SETTINGS_FILE), values, table)
            self.settings, self._tables = read_settings(self.path(SETTINGS_FILE))

    @contextmanager
    def trying(self, table: str, **choices: object) -> Iterator[None]:
        """Remember the choices that are not None, unless the block finds its input unusable.

        A wrong file that stayed in the settings would break every later command.
        """
        given = {
            name: self.setting_for(value) if isinstance(value, Path) else value
            for name, value in choices.items()
            if value is not None
        }
        if not given:
            yield
            return
        with self.locked():
            before = self.path(SETTINGS_FILE).read_text(encoding="utf-8")
            self.remember(table, **given)
            try:
                yield
            except InputError:
                write_text(self.path(SETTINGS_FILE), before)
                raise

    def setting_for(self, file: Path) -> str:
        """How the settings name `file`. Files inside the project move with it."""
        file = file.resolve()
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()

    def input(self, setting: str) -> Path:
        """The file that a setting names, or the project's copy of it if the original has gone."""
        original = self.root / setting
        if original.is_relative_to(self.root) and original.exists():
            return original
        copy = self.path(INTERNAL, "inputs", fingerprint(setting)[:12], original.name)
        if original.exists():
            self._refresh_copy(original, copy)
            return original
        if not copy.exists():
            raise ProjectError(f"{original} is missing. Put it back, or correct {SETTINGS_FILE}.")
        logger.info("%s has gone; using the project's copy of it.", original)
        return copy

    def input_paths(self) -> list[Path]:
        """Every file and folder that the settings name."""
        settings = self.settings
        named = [*settings.dictionaries, *settings.texts, settings.english, settings.eval]
        named += [settings.reference, settings.gazetteer, SPEAKER_WORDS]
        named += [
            options.get(key, "") for options in self._tables.values() for key in _FILE_OPTIONS
        ]
        return [self.root / setting for setting in named if setting]

    def _refresh_copy(self, original: Path, copy: Path) -> None:
        files = original.rglob("*") if original.is_dir() else [original]
        for file in filter(Path.is_file, files):
            target = copy / file.relative_to(original)
            if not target.exists() or digest(target) != digest(file):
                with self.locked(), replacing(target) as partial:
                    shutil.copyfile(file, partial)

    @contextmanager
    def locked(self, name: str = "lock") -> Iterator[None]:
        """Keep other commands from changing the project. The lock dies with its process.

        A file that must not wait for training has a lock of another `name`.
        """
        from filelock import FileLock, Timeout

        self.path(INTERNAL).mkdir(exist_ok=True)
        lock = FileLock(self.path(INTERNAL, name), is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Waiting for another sfdetect command in this project to finish.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def ensure(
        self, output: str, depends: Mapping[str, object], build: Callable[[Path], None]
    ) -> Path:
        """The project's file `output`, first built if it is missing or `depends` has changed.

        `build` writes to the scratch path that it is given. A file that a person has edited is
        kept. See `fingerprint` for what `depends` may hold.
        """
        path = self.path(output)
        stamp = self.path(INTERNAL, "stamps", f"{output}.json")
        with self.locked():
            wanted = fingerprint(depends)
            built_from = json.loads(stamp.read_text(encoding="utf-8")) if stamp.exists() else {}
            present = digest(path) if path.exists() else None
            if present and present not in built_from:
                if wanted not in list(built_from.values())[-1:]:
                    logger.warning(
                        "Keeping your edited %s though its inputs have changed. "
                        "Delete it to have it rebuilt.",
                        output,
                    )
            elif built_from.get(present) != wanted:
                for leftover in path.parent.glob(f"{PARTIAL_PREFIX}*-{path.name}"):
                    leftover.unlink()
                with replacing(path) as partial:
                    build(partial)
                    # The stamp knows both versions, so a kill cannot make either look edited.
                    earlier = {present: built_from[present]} if present else {}
                    write_text(stamp, json.dumps(earlier | {digest(partial): wanted}))
        return path


def project_at(path: Path) -> Project | None:
    """The project in a folder, or None if the folder is an exported model."""
    is_exported = (path / MODEL_FILE).exists() and not (path / SETTINGS_FILE).exists()
    return None if is_exported else Project(path)


def fingerprint(value: object) -> str:
    """A hash of JSON-like values, dataclasses and paths. A path stands for its contents."""

    def simplify(item: Any) -> object:
        if isinstance(item, Path):
            return digest(item) if item.exists() else None
        return dataclasses.asdict(item)

    return hashlib.sha256(json.dumps(value, default=simplify, sort_keys=True).encode()).hexdigest()
