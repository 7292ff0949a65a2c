"""What a user says about a new type, kept in the project as a file that a person can edit."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sfdetect.errors import InputError, ProjectError
from sfdetect.files import write_text
from sfdetect.formats.cells import find_column, texts_of
from sfdetect.formats.labelled import parse_types
from sfdetect.formats.messages import read_messages
from sfdetect.project import Project
from sfdetect.project.settings import override
from sfdetect.situations import describe
from sfdetect.text import word_spans, words

DEFINITIONS_FILE = "new-types.toml"
DEFINITIONS_FORMAT = 1
FEWEST_EXAMPLES, MOST_EXAMPLES = 2, 200
LONGEST_EXAMPLE = 2000

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_MARK = re.compile(r"\[([^\[\]]*)\]")
_TRIGGER_COLUMNS = ("trigger", "trigger word", "keyword")
_HEADING = "# Types added by `sfdetect types add`. This file quotes messages: keep it private.\n"


@dataclass(frozen=True)
class Definition:
    description: str = ""
    examples: tuple[str, ...] = ()
    """Messages. Square brackets mark a trigger."""


def marked_phrases(example: str) -> list[list[str]]:
    """The words of each marked trigger."""
    return [phrase for marked in _MARK.findall(example) if (phrase := words(marked))]


def checked_name(typed: str) -> str:
    """A name that survives tables, review sheets and `--types`."""
    name = unicodedata.normalize("NFKC", typed).strip().lower()
    if not _NAME.fullmatch(name):
        raise InputError(
            f'"{typed[:60]}" cannot name a type. Use an English word of up to 40 letters, digits, '
            "_ or -, starting with a letter, such as baby_food."
        )
    if parse_types(name) != (name,):
        raise InputError(f'In a table, "{name}" means that there is no type. Choose another name.')
    return name


def refuse_clash(name: str, taken: Collection[str]) -> None:
    """Speakers may write a type's title for its name, so titles must differ too."""
    for other in taken:
        if name == other or describe(name).title.lower() == describe(other).title.lower():
            raise InputError(
                f"The project already has the type {other} ({describe(other).title}). "
                "Choose another name."
            )


def checked_definition(examples: Iterable[str], description: str, where: str) -> Definition:
    """The definition without blank and repeated examples."""
    distinct = tuple(dict.fromkeys(" ".join(text.split()) for text in examples if words(text)))
    if not FEWEST_EXAMPLES <= len(distinct) <= MOST_EXAMPLES:
        count = len(distinct) if len(distinct) < FEWEST_EXAMPLES else f"more than {MOST_EXAMPLES}"
        raise InputError(
            f"A type needs {FEWEST_EXAMPLES} to {MOST_EXAMPLES} different examples, and {where} "
            f"has {count}. Give about five, one message on each line or row."
        )
    if len(longest := max(description, *distinct, key=len)) > LONGEST_EXAMPLE:
        raise InputError(
            f'The text "{longest[:40]}…" has more than {LONGEST_EXAMPLE:,} characters. '
            "Keep only the sentences that show the type."
        )
    return Definition(description.strip(), distinct)


def read_examples(path: Path, text_column: str | None = None) -> list[str]:
    """The messages in a file, with the words of any `trigger` column marked in them."""
    examples: list[str] = []
    for batch in islice(read_messages(path, text_column=text_column), MOST_EXAMPLES + 1):
        column = find_column(batch.origin.header, _TRIGGER_COLUMNS)
        triggers = [""] * len(batch) if column is None else texts_of(batch.columns[column])
        examples += (
            _with_mark(text, trigger.strip(), path)
            for text, trigger in zip(batch.texts, triggers, strict=True)
        )
    return examples


def _with_mark(text: str, trigger: str, path: Path) -> str:
    wanted, present, spans = words(trigger), words(text), word_spans(text)
    if not wanted:
        return text
    for first in range(len(present)):
        if present[first : first + len(wanted)] == wanted:
            start, end = spans[first][0], spans[first + len(wanted) - 1][1]
            return f"{text[:start]}[{text[start:end]}]{text[end:]}"
    raise InputError(
        f'{path.name} has the trigger "{trigger[:40]}" beside "{text[:40]}", which lacks it. '
        "Spell it as the message does, or leave it empty."
    )


def read_definitions(project: Project) -> dict[str, Definition]:
    """The project's new types, by name in alphabetical order."""
    path = project.path(DEFINITIONS_FILE)
    if not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ProjectError(f"{path} cannot be read: {error}. Correct it, in UTF-8.") from error
    if values.pop("format", DEFINITIONS_FORMAT) != DEFINITIONS_FORMAT:
        raise ProjectError(f"{path} comes from a newer sfdetect. Upgrade sfdetect to open it.")
    tables = values.pop("types", {})
    if values or not isinstance(tables, dict) or any(type(t) is not dict for t in tables.values()):
        raise ProjectError(f"{path} needs a heading [types.NAME] above each type. Correct it.")
    definitions = {}
    for name, table in tables.items():
        where = f"[types.{name}] in {DEFINITIONS_FILE}"
        given = override(Definition(), table, where)
        examples = map(str, given.examples)
        definitions[checked_name(name)] = checked_definition(examples, given.description, where)
    return dict(sorted(definitions.items()))


def write_definition(project: Project, name: str, definition: Definition | None) -> None:
    """Set one type, or remove it for None, keeping the rest of the file and its comments."""
    import tomlkit

    path = project.path(DEFINITIONS_FILE)
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else _HEADING)
    document.setdefault("format", DEFINITIONS_FORMAT)
    tables = document.setdefault("types", tomlkit.table(is_super_table=True))
    for written in [written for written in tables if checked_name(written) == name]:
        del tables[written]
    if definition:
        examples = tomlkit.array()
        examples.extend(definition.examples)
        tables[name] = {"description": definition.description, "examples": examples.multiline(True)}
    write_text(path, tomlkit.dumps(document))
