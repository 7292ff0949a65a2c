"""A project's keyword tables, which a person may edit, and the built-in lists."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sfdetect.errors import InputError
from sfdetect.formats.labelled import parse_types
from sfdetect.formats.tables import read_table
from sfdetect.lexicon.dictionary import entry_form
from sfdetect.resources import keywords_path
from sfdetect.situations import builtin_types

ENGLISH_KEYWORDS = "keywords/english.tsv"
TARGET_KEYWORDS = "keywords/target.tsv"
LEARNED_KEYWORDS = "keywords/bootstrapped.tsv"


class Keyword(NamedTuple):
    type: str
    phrase: str
    """Folded words with single spaces."""
    gloss: str | None = None
    round: int = 0
    """The round of bootstrapping that found it, or 0."""


def read_keywords(path: Path, type_names: Sequence[str]) -> list[Keyword]:
    """The rows of a table with the columns `type` and `keyword`, and perhaps `english`, `round`."""
    table = read_table(path, ("type", "keyword"))
    glosses, rounds = (
        table.column(name) if table.has(name) else [""] * len(table.rows)
        for name in ("english", "round")
    )
    keywords = []
    rows = zip(
        table.lines, table.column("type"), table.column("keyword"), glosses, rounds, strict=True
    )
    for line, cell, written, gloss, found_in in rows:
        # Emptying the keyword's cell is one way to delete it.
        if not (phrase := entry_form(written)):
            continue
        names = parse_types(cell)
        if not names or not set(names) <= set(type_names):
            raise InputError(
                f"{path} line {line}: the type of {written!r} cannot be {cell!r}. "
                f"Use one of: {', '.join(type_names)}."
            )
        number = int(found_in) if found_in.strip().isdecimal() else 0
        keywords += [Keyword(name, phrase, gloss.strip() or None, number) for name in names]
    return keywords


def builtin_list(folder: str, type_name: str) -> list[str]:
    """A type's entries in the list `add` or `prune`. A user's own type has none."""
    path = keywords_path(folder, f"{type_name}.txt")
    if type_name not in builtin_types() or not path.exists():
        return []
    entries = path.read_text(encoding="utf-8").replace("\n", ",").split(",")
    return list(filter(None, map(entry_form, entries)))
