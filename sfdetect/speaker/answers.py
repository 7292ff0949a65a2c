"""A speaker's answers about messages: one SQLite file, with their whole history."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from sfdetect.errors import InputError, ProjectError
from sfdetect.model.storage import load_card
from sfdetect.project import Project
from sfdetect.project.inputs import load_english, types_of
from sfdetect.project.layout import MODEL, MODEL_FILE, SPEAKER_ANSWERS
from sfdetect.project.type_definitions import read_definitions
from sfdetect.situations import in_order
from sfdetect.speaker.records import Answer, Message, Recorded, Verdict, majority, text_key

ANSWERS_FORMAT = 1
DEFAULT_SPEAKER = "speaker"

_SCHEMA = (
    """CREATE TABLE answers (
        number INTEGER PRIMARY KEY,
        key TEXT NOT NULL,
        speaker TEXT NOT NULL,
        id TEXT NOT NULL,
        text TEXT NOT NULL,
        suggested TEXT NOT NULL,
        correct INTEGER NOT NULL,
        types TEXT NOT NULL,
        offered TEXT NOT NULL,
        given_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        undone_at TEXT
    )""",
    "CREATE INDEX by_message ON answers (key, speaker)",
    "CREATE TABLE draws (key TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA user_version = {ANSWERS_FORMAT}",
)
_FIELDS = "id, text, speaker, suggested, correct, types, offered"
_STANDING = f"SELECT {_FIELDS} FROM answers WHERE undone_at IS NULL"
_UNDO = "UPDATE answers SET undone_at = CURRENT_TIMESTAMP WHERE number = ?"
_WAIT_SECONDS = 60


class Counts(NamedTuple):
    messages: int
    random: int
    """How many of the answered messages were drawn at random."""
    by_speaker: dict[str, int]


class AnswerStore:
    """Every call opens the file afresh, so threads and processes may share a project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = project.path(SPEAKER_ANSWERS)

    @cached_property
    def type_names(self) -> tuple[str, ...]:
        """The types that an answer may name."""
        if self.project.path(MODEL, MODEL_FILE).exists():
            trained = load_card(self.project.path(MODEL)).type_names
        else:
            trained = types_of(load_english(self.project))
        return tuple(dict.fromkeys([*trained, *read_definitions(self.project)]))

    def record(
        self,
        message: tuple[str, str],
        speaker: str = DEFAULT_SPEAKER,
        *,
        suggested: Sequence[str],
        correct: bool,
        types: Sequence[str] | None = None,
    ) -> Recorded:
        """Store an answer about `message`, an id and a text. It is on disk when this returns."""
        listed = None if types is None else tuple(types)
        answer = Answer(Message(*message), speaker, tuple(suggested), correct, listed)
        return self.record_all([answer])

    def record_all(self, answers: Iterable[Answer]) -> Recorded:
        """Store all of the answers or none. One that says what its speaker last said is skipped."""
        latest = _latest(map(self._checked, answers))
        if not latest:
            return Recorded()
        new = corrected = 0
        with self._writing() as database:
            for place, answer in latest.items():
                query = f"{_STANDING} AND key = ? AND speaker = ? ORDER BY number DESC"
                earlier = database.execute(query, place).fetchone()
                if earlier and _from_row(*earlier).labels == answer.labels:
                    continue
                new, corrected = new + (not earlier), corrected + bool(earlier)
                insert = f"INSERT INTO answers (key, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
                database.execute(insert, (place[0], *_to_row(answer)))
        return Recorded(new, corrected, len(latest) - new - corrected)

    def undo(self, speaker: str = DEFAULT_SPEAKER) -> Answer | None:
        """Take back the speaker's last answer, and give it. One that it replaced stands again."""
        if not self.path.exists():
            return None
        with self._writing() as database:
            query = "SELECT max(number) FROM answers WHERE undone_at IS NULL AND speaker = ?"
            number = database.execute(query, [_speaker_name(speaker)]).fetchone()
            last = database.execute(f"{_STANDING} AND number = ?", number).fetchone()
            database.execute(_UNDO, number)
        return last and _from_row(*last)

    def undo_all(self, answers: Iterable[Answer]) -> int:
        """Take back those of the answers that are stored, and count them."""
        latest = _latest(map(self._checked, answers))
        if not latest or not self.path.exists():
            return 0
        query = (
            "SELECT max(number) FROM answers WHERE undone_at IS NULL AND key = ? AND speaker = ? "
            "AND suggested = ? AND correct = ? AND types = ?"
        )
        with self._writing() as database:
            for place, answer in latest.items():
                *_, suggested, correct, types, _ = _to_row(answer)
                number = database.execute(query, (*place, suggested, correct, types)).fetchone()
                database.execute(_UNDO, number)
            return database.total_changes

    def standing(self) -> list[Answer]:
        """The answers that have not been undone, in order, also those that were replaced."""
        return [_from_row(*row) for row in self._read(f"{_STANDING} ORDER BY number")]

    def answers(self) -> list[Answer]:
        """Each speaker's latest answer about each message."""
        return list(_latest(self.standing()).values())

    def verdicts(self) -> dict[str, Verdict]:
        """By `text_key`, in sorted order, so that the order of answering changes no model."""
        given: dict[str, list[Answer]] = {}
        for answer in self.answers():
            given.setdefault(text_key(answer.message.text), []).append(answer)
        drawn = self.draws()
        return {
            key: Verdict(own[0].message, majority(own), key in drawn, any(a.complete for a in own))
            for key, own in sorted(given.items())
        }

    def counts(self) -> Counts:
        standing = "FROM answers WHERE undone_at IS NULL"
        keys = {key for (key,) in self._read(f"SELECT key {standing}")}
        by_speaker = self._read(f"SELECT speaker, count(DISTINCT key) {standing} GROUP BY speaker")
        return Counts(len(keys), len(keys & self.draws()), dict(by_speaker))

    def draws(self) -> set[str]:
        """The keys of the messages that were drawn at random, answered or not."""
        return {key for (key,) in self._read("SELECT key FROM draws")}

    def remember_draws(self, texts: Iterable[str]) -> None:
        if new := sorted(set(map(text_key, texts)) - self.draws()):
            with self._writing() as database:
                database.executemany("INSERT OR IGNORE INTO draws VALUES (?)", zip(new))

    def _checked(self, answer: Answer) -> Answer:
        if not answer.message.text.strip():
            raise InputError("An answer needs the text of its message.")
        named = {*answer.suggested, *(answer.types or ()), *answer.offered}
        if unknown := named.difference(self.type_names):
            raise InputError(
                f'There is no type "{min(unknown)}". Use: {", ".join(self.type_names)}.'
            )
        return replace(
            answer,
            speaker=_speaker_name(answer.speaker),
            suggested=in_order(answer.suggested),
            types=None if answer.types is None else in_order(answer.types),
            offered=answer.offered or self.type_names,
        )

    def _read(self, query: str) -> list[tuple]:
        if not self.path.exists():
            return []
        with self._open() as database:
            return database.execute(query).fetchall() if self._version(database) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(exist_ok=True)
        with self._open() as database:
            # EXTRA also makes the journal's removal, which is the commit, outlast a power cut.
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE")
            for statement in () if self._version(database) else _SCHEMA:
                database.execute(statement)
            yield database
            database.execute("COMMIT")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None)) as opened:
                yield opened
        except sqlite3.OperationalError as error:
            raise ProjectError(
                f"{self.path} cannot be used ({error}). Close other programs that have it open, "
                "check the disk space and permissions, then try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise ProjectError(
                f"{self.path} is damaged ({error}). Restore it from a copy, or move it away and "
                "import the sheets again."
            ) from error

    def _version(self, database: sqlite3.Connection) -> int:
        """0 for a file that holds no tables yet."""
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > ANSWERS_FORMAT:
            raise ProjectError(
                f"{self.path} comes from a newer sfdetect. Upgrade sfdetect to open it."
            )
        return version


def _latest(answers: Iterable[Answer]) -> dict[tuple[str, str], Answer]:
    return {(text_key(answer.message.text), answer.speaker): answer for answer in answers}


def _speaker_name(typed: str) -> str:
    return text_key(typed).casefold() or DEFAULT_SPEAKER


def _to_row(answer: Answer) -> tuple:
    suggested, types, offered = map(json.dumps, (answer.suggested, answer.types, answer.offered))
    return (*answer.message, answer.speaker, suggested, answer.correct, types, offered)


def _from_row(
    id: str, text: str, speaker: str, suggested: str, correct: int, types: str, offered: str
) -> Answer:
    shown, listed, choices = map(_names, (suggested, types, offered))
    return Answer(Message(id, text), speaker, shown or (), bool(correct), listed, choices or ())


@cache
def _names(stored: str) -> tuple[str, ...] | None:
    names = json.loads(stored)
    return None if names is None else tuple(names)
