"""The messages on the confidential page: the most pressing ones, grouped and masked."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import orjson
from markupsafe import Markup

from sfdetect.errors import InputError
from sfdetect.formats.results import Result
from sfdetect.text.private import mask_contacts

MAX_CHARACTERS = 700
MAX_GLOSS_CHARACTERS = 60
MAX_IDS = 3
MAX_LATER_EVIDENCE = 12
# Rows and bytes. With the rest of the page, they stay under 5 MB.
READ_LIMITS = (10_000, 3_300_000)
UNREAD_LIMITS = (2_000, 600_000)
_LEAD_IN = 150


class Listed(NamedTuple):
    json: Markup
    read: int
    unread: int
    """How many messages of each kind the rows stand for."""


class Listing:
    """Unread messages have a list of their own, as their priority says nothing."""

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._read, self._unread = Shortlist(*READ_LIMITS), Shortlist(*UNREAD_LIMITS)
        self._rows = 0
        self._ids_are_rows = True

    def add(self, result: Result) -> None:
        if result.text is None:
            raise InputError(
                f"{self._file_name} does not hold the messages' text. Tag them again without "
                "--compact, or leave out --messages."
            )
        self._rows += 1
        self._ids_are_rows = self._ids_are_rows and result.id == str(self._rows)
        (self._unread if result.unread else self._read).add(result, self._rows)

    def finish(self) -> Listed:
        parts = [list(part.rows(self._ids_are_rows)) for part in (self._read, self._unread)]
        rows = b",".join(encoded for part in parts for encoded, _ in part)
        return Listed(Markup(f"[{rows.decode()}]"), *(sum(n for _, n in part) for part in parts))


@dataclass(slots=True)
class _Group:
    rank: tuple[float, int]
    shown: dict[str, Any]


class Shortlist:
    """The distinct messages of highest priority, within a number of rows and of bytes.

    A repeat has the priority of its first copy, so a group that is dropped never returns, and
    the counts of those that stay are exact.
    """

    def __init__(self, max_rows: int, max_bytes: int) -> None:
        self._max_rows = max_rows
        self._max_bytes = max_bytes
        self._groups: dict[int, _Group] = {}
        self._floor = float("-inf")

    def add(self, result: Result, row: int) -> None:
        priority = result.priority
        if priority is None:
            priority = max(result.scores.values(), default=float(bool(result.types)))
        if priority < self._floor or not result.text or result.text.isspace():
            return
        key = hash((" ".join(result.text.casefold().split()), result.types))
        if group := self._groups.get(key):
            group.shown["repeats"] += 1
            if len(group.shown["ids"]) < MAX_IDS:
                group.shown["ids"].append(_reference(result, row))
        elif priority > self._floor:
            self._groups[key] = _Group((priority, -row), _describe(result, row, priority))
            if len(self._groups) >= 2 * self._max_rows:
                self._groups = dict(self._best())
                self._floor = min(group.rank[0] for group in self._groups.values())

    def rows(self, ids_are_rows: bool = False) -> Iterator[tuple[bytes, int]]:
        """Each group as JSON that is safe inside a script element, with its number of messages."""
        room = self._max_bytes
        for _, group in self._best():
            if ids_are_rows:
                group.shown["ids"] = [id.replace("id ", "row ") for id in group.shown["ids"]]
            encoded = orjson.dumps(group.shown).replace(b"<", rb"\u003c")
            room -= len(encoded) + 1
            if room < 0:
                return
            yield encoded, group.shown["repeats"]

    def _best(self) -> list[tuple[int, _Group]]:
        return heapq.nlargest(self._max_rows, self._groups.items(), key=lambda item: item[1].rank)


def _reference(result: Result, row: int) -> str:
    """Some platforms use the sender's number as the id, and a row number serves as well."""
    id = result.id[:80]
    return f"id {id}" if mask_contacts(id) == id else f"row {row}"


def _describe(result: Result, row: int, priority: float) -> dict[str, Any]:
    optional = {
        "types": result.types,
        "urgent": any(frame.urgent for frame in result.frames),
        "notes": sorted(
            {frame.status for frame in result.frames if frame.status in ("past", "future")}
            | {f"{frame.type} need met" for frame in result.frames if frame.relief == "sufficient"}
        ),
        "place": next((frame.place.name for frame in result.frames if frame.place), None),
        "date": mask_contacts((result.date or "")[:16].replace("T", " ")),
        "unread": result.unread,
        "answered": result.answered,
    }
    return {
        "priority": round(priority, 4),
        "pieces": list(_pieces(result)),
        "ids": [_reference(result, row)],
        "repeats": 1,
        **{name: value for name, value in optional.items() if value},
    }


def _pieces(result: Result) -> Iterator[str | tuple[str, str]]:
    """The masked text, or the part around its evidence: plain strings and (evidence, gloss)."""
    original = result.text or ""
    text = mask_contacts(original)
    evidence = sorted(
        (found for frame in result.frames for found in frame.evidence),
        key=lambda found: (found.start, -found.end),
    )
    done = 0
    if evidence and evidence[0].end > MAX_CHARACTERS:
        done = max(evidence[0].start - _LEAD_IN, 0)
        yield "… "
    end = done + MAX_CHARACTERS
    later: dict[str, str] = {}
    for found in evidence:
        span = slice(found.start, found.end)
        # The gloss of a masked word could give it away.
        if found.start < done or text[span] != original[span]:
            continue
        gloss = mask_contacts(found.gloss or "")[:MAX_GLOSS_CHARACTERS]
        if found.end > end:
            later[text[span][:MAX_GLOSS_CHARACTERS]] = gloss
        else:
            yield text[done : found.start]
            yield text[span], gloss
            done = found.end
    yield text[done:end] + (" …" if len(text) > end else "")
    for piece in islice(later.items(), MAX_LATER_EVIDENCE):
        yield from (" ", piece, " …")
