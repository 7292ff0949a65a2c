"""`sfdetect.toml`: a project's inputs, and a table of options for each stage."""

import dataclasses
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from sfdetect.errors import ProjectError
from sfdetect.files import write_text

SETTINGS_FILE = "sfdetect.toml"
PROJECT_FORMAT = 1

Options = TypeVar("Options")


@dataclass(frozen=True)
class Settings:
    """Paths are absolute, or relative to the project. An empty value means "not set"."""

    language: str = ""
    dictionaries: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    text_column: str = ""
    id_column: str = ""
    dates: str = ""
    """`day-first` or `month-first`."""
    english: str = ""
    eval: str = ""
    reference: str = ""
    gazetteer: str = ""
    country: str = ""


def read_settings(path: Path) -> tuple[Settings, dict[str, dict[str, Any]]]:
    """The inputs, and each stage's table."""
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ProjectError(
            f"{path} cannot be read: {error}. Save it as UTF-8, and write paths with / or in "
            "'single quotes'."
        ) from error
    if values.pop("format", PROJECT_FORMAT) != PROJECT_FORMAT:
        raise ProjectError(f"{path} comes from a newer sfdetect. Upgrade sfdetect to open it.")
    tables = {name: values.pop(name) for name in list(values) if isinstance(values[name], dict)}
    return override(Settings(), values, str(path)), tables


def override(defaults: Options, values: Mapping[str, Any], where: str) -> Options:
    """A copy of the dataclass `defaults` with `values`, each of the same kind as its default."""
    known = vars(defaults)
    changes = {}
    for name, value in values.items():
        if name not in known:
            raise ProjectError(f"{where} has no setting {name}. Use one of: {', '.join(known)}.")
        kind = type(known[name])
        if (kind, type(value)) in ((tuple, list), (float, int)):
            value = kind(value)
        if type(value) is not kind:
            example = list(known[name]) if kind is tuple else known[name]
            raise ProjectError(f"{where}: {name} cannot be {value!r}. Write it like {example!r}.")
        changes[name] = value
    return dataclasses.replace(defaults, **changes)  # type: ignore[type-var]


def write_settings(path: Path, values: Mapping[str, Any], table: str | None = None) -> None:
    """Set some values, keeping the rest of the file and a person's comments."""
    import tomlkit

    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document.setdefault("format", PROJECT_FORMAT)
    (document.setdefault(table, tomlkit.table()) if table else document).update(values)
    write_text(path, tomlkit.dumps(document))


def check_ranges(table: str, options: object, **ranges: tuple[float, float]) -> None:
    for name, (least, most) in ranges.items():
        if not least <= getattr(options, name) <= most:
            raise ProjectError(
                f"[{table}] in {SETTINGS_FILE}: {name} must be from {least} to {most}."
            )
