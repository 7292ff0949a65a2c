"""Reading what people type: yes, no, and the names of types."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from sfdetect.errors import InputError
from sfdetect.formats.labelled import parse_types
from sfdetect.formats.tables import Table
from sfdetect.situations import describe
from sfdetect.text import fold

# With what spreadsheets in French, Spanish and German make of TRUE and FALSE. A lone x is left
# out: it ticks a box for some people and marks a mistake for others.
_YES = "yes y yeah yep ok okay true t 1 1.0 correct right oui wi vrai si sim verdadero ja wahr"
_NO = "no n nope false f 0 0.0 incorrect wrong non faux nao falso nein falsch"
_REPLIES = {
    **dict.fromkeys(map(fold, f"{_YES} ✓ ✔ ☑ ✅ 👍 haa eeyyee ndiyo እወ አዎ نعم да".split()), True),
    **dict.fromkeys(map(fold, f"{_NO} ✗ ✘ ❌ 👎 maya lakki hapana ኣይፋል አይ لا нет".split()), False),
    **dict.fromkeys(["", "?", "-", "–", "—", "n/a", "skip", "unsure", "notsure", "maybe"], None),
    **dict.fromkeys(["don'tknow", "dontknow", "idon'tknow", "idk"], None),
}
_DECORATION = re.compile(r"[\s\u200b-\u200f\ufe0f\U0001f3fb-\U0001f3ff]|[.!,።]\s*$|(?<=\?)\?")
_MOST_NAMED = 10


class BadRows:
    """Gathers a file's faults, so that one round of corrections is enough."""

    def __init__(self) -> None:
        self._faults: list[str] = []

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._faults.append(str(error))
            if len(self._faults) > _MOST_NAMED:
                self.refuse()

    def refuse(self) -> None:
        """Raise if any row was bad."""
        named = self._faults[:_MOST_NAMED]
        if len(named) > 1:
            count = f"More than {len(named)}" if self._faults[_MOST_NAMED:] else len(named)
            named.insert(0, f"{count} rows need correcting, so nothing was stored.")
        if named:
            raise InputError("\n".join(named)) from None


def yes_or_no(cell: str, where: str) -> bool | None:
    """None for an empty cell, or one that says that the speaker cannot tell."""
    reply = fold(_DECORATION.sub("", cell))
    if reply not in _REPLIES:
        raise InputError(f'{where} has "{cell.strip()[:40]}". Write yes or no, or leave it empty.')
    return _REPLIES[reply]


def listed_types(cell: str, type_names: Sequence[str], where: str) -> tuple[str, ...] | None:
    """Types by name or title, such as `med` or `Medical help`. None if the cell says nothing."""
    typed = " ".join(unicodedata.normalize("NFKC", cell).lower().split())
    for name in type_names:
        if (title := describe(name).title.lower()) in typed and title not in type_names:
            typed = re.sub(rf"(?<![\w-]){re.escape(title)}(?![\w-])", name, typed)
    names = tuple(
        name
        for name in parse_types(typed.replace("/", " ").replace("+", " ") if typed != "n/a" else "")
        if name in type_names or name not in ("and", "&")
    )
    if unknown := [name for name in names if name not in type_names]:
        mistyped = unknown[0][:40]
        near = get_close_matches(mistyped, [*type_names, "none"], n=1, cutoff=0.7)
        remedy = f'Did you mean "{near[0]}"?' if near else f"Use none, or: {', '.join(type_names)}."
        raise InputError(f'{where} has the type "{mistyped}". {remedy}')
    return names if names or "none" in typed else None


def optional_column(table: Table, *names: str) -> list[str]:
    """The first of these columns, or empty cells if the speaker has deleted it."""
    return table.column(*names) if any(map(table.has, names)) else [""] * len(table.rows)
