"""The right answers that predictions are scored against."""

from pathlib import Path

from sfdetect.errors import InputError
from sfdetect.formats.labelled import TYPES_NAMES, parse_types
from sfdetect.formats.layout import ID_NAMES
from sfdetect.formats.tables import Table, read_table

_ANNOTATOR_NAMES = ("annotator", "annotator id", "user id")
_FRAME_TYPE_NAMES = ("need_type", "issue_type")
_LORELEI_SUFFIXES = (".needs.tab", ".issues.tab")

_Answers = dict[str, dict[str, set[str]]]
"""Types by document, then by annotator."""


def read_reference(path: Path) -> dict[str, list[frozenset[str]]]:
    """Each document's types, one set for each of its annotators.

    `path` is a table of `id`, `types` and perhaps `annotator`, or a folder of LORELEI annotations.
    An annotator's rows for one document add up.
    """
    path = Path(path)
    answers: _Answers = {}
    if path.is_dir():
        _add_lorelei(answers, path)
    else:
        _add_table(answers, _read(path))
    return {
        id: [frozenset(types) for types in by_annotator.values()] or [frozenset()]
        for id, by_annotator in answers.items()
    }


def _read(path: Path) -> Table:
    return read_table(path, (*ID_NAMES, *_ANNOTATOR_NAMES, *TYPES_NAMES, *_FRAME_TYPE_NAMES))


def _add_table(answers: _Answers, table: Table) -> None:
    ids, types = table.column("id", *ID_NAMES), table.column(*TYPES_NAMES, *_FRAME_TYPE_NAMES)
    has_annotators = any(map(table.has, _ANNOTATOR_NAMES))
    annotators = table.column(*_ANNOTATOR_NAMES) if has_annotators else [""] * len(ids)
    for line, id, annotator, cell in zip(table.lines, ids, annotators, types, strict=True):
        if not id.strip():
            raise InputError(f"{table.name} line {line} has no id. Fill it in, or delete the row.")
        by_annotator = answers.setdefault(id.strip(), {})
        by_annotator.setdefault(annotator.strip().casefold(), set()).update(parse_types(cell))


def _add_lorelei(answers: _Answers, folder: Path) -> None:
    files = sorted(file for file in folder.rglob("*.tab") if not file.name.startswith("."))
    if not any(file.name.endswith(_LORELEI_SUFFIXES) for file in files):
        raise InputError(
            f"{folder} holds no LORELEI annotations (.needs.tab or .issues.tab). "
            "Give their folder, or a table of id and types."
        )
    for file in files:
        if file.name.endswith(_LORELEI_SUFFIXES) and (table := _read(file)).rows:
            _add_table(answers, table)
    # A document that was annotated but reports nothing shows only in the names of its files.
    for file in files:
        if file.name.endswith((*_LORELEI_SUFFIXES, ".entity.tab")):
            answers.setdefault(file.name.rsplit(".", 2)[0], {})
