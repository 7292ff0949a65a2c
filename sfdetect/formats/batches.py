"""Messages in memory, with the rest of the rows that they came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sfdetect.formats.cells import Column, take, values_of
from sfdetect.formats.dates import iso_date

_BATCH_CHARACTERS = 16_000_000


@dataclass(frozen=True)
class Origin:
    """What the rows of a batch have in common."""

    header: tuple[str, ...] = ()
    tags: tuple[str, ...] | None = None
    """HXL hashtags, one for each column."""
    id_column: int | None = None
    text_column: int | None = None
    """These two are None unless one column holds the ids, or the texts."""
    date_column: int | None = None
    day_first: bool | None = None
    has_serials: bool = False
    """The ids are a team's own numbering, which another file may start afresh."""


@dataclass
class MessageBatch:
    ids: list[str]
    texts: list[str]
    has_ids: bool = True
    """False when the ids are only row numbers, which mean nothing in another file."""
    origin: Origin = field(default_factory=Origin)
    columns: list[Column] = field(default_factory=list)
    """The user's own columns, in the order of `origin.header`."""

    @cached_property
    def dates(self) -> list[str | None]:
        if self.origin.date_column is None:
            return [None] * len(self)
        values = values_of(self.columns[self.origin.date_column])
        return [iso_date(value, self.origin.day_first) for value in values]

    def __len__(self) -> int:
        return len(self.ids)

    def select(self, rows: Iterable[int]) -> "MessageBatch":
        """The batch with only the rows at these positions."""
        rows = rows if isinstance(rows, Sequence) else list(rows)
        columns = [take(column, rows) for column in self.columns]
        return replace(
            self, ids=take(self.ids, rows), texts=take(self.texts, rows), columns=columns
        )


def rebatched(batches: Iterable[MessageBatch], size: int) -> Iterator[MessageBatch]:
    """Cut large batches to `size` rows, and join small ones of the same origin."""
    waiting: list[MessageBatch] = []
    rows = characters = 0
    for whole in batches:
        for start in range(0, len(whole), size):
            batch = whole.select(range(start, start + size)) if len(whole) > size else whole
            is_full = rows + len(batch) > size or characters > _BATCH_CHARACTERS
            if waiting and (is_full or not _can_join(waiting[0], batch)):
                yield _joined(waiting)
                waiting, rows, characters = [], 0, 0
            waiting.append(batch)
            rows += len(batch)
            characters += sum(map(len, batch.texts))
    if waiting:
        yield _joined(waiting)


def _can_join(first: MessageBatch, second: MessageBatch) -> bool:
    are_lists = all(isinstance(column, list) for column in (*first.columns, *second.columns))
    return are_lists and (first.origin, first.has_ids) == (second.origin, second.has_ids)


def _joined(batches: list[MessageBatch]) -> MessageBatch:
    if len(batches) == 1:
        return batches[0]
    parts = zip(*((batch.ids, batch.texts, *batch.columns) for batch in batches), strict=True)
    ids, texts, *columns = ([cell for part in column for cell in part] for column in parts)
    return replace(batches[0], ids=ids, texts=texts, columns=columns)
