"""Reading a speaker's verdicts on pairs of words, which a person may have edited."""

from typing import NamedTuple

from sfdetect.formats.replies import yes_or_no
from sfdetect.formats.tables import read_table
from sfdetect.project.folder import Project
from sfdetect.project.layout import SPEAKER_WORDS

COLUMNS = ("english", "target", "verdict")


class WordVerdict(NamedTuple):
    english: str
    target: str
    correct: bool = True
    """False strikes the pair from the dictionary."""


def read_words(project: Project) -> list[WordVerdict]:
    path = project.path(SPEAKER_WORDS)
    table = read_table(path, COLUMNS) if path.exists() else None
    if not table or not table.rows:
        return []
    rows = zip(table.lines, *map(table.column, COLUMNS), strict=True)
    return [
        WordVerdict(english, target, yes_or_no(verdict, f"{path} line {line}") is not False)
        for line, english, target, verdict in rows
    ]
