"""Reading a file, folder or zip as batches of messages, each with an id."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from sfdetect.errors import InputError
from sfdetect.formats import detect, limits
from sfdetect.formats.batches import MessageBatch, Origin, rebatched
from sfdetect.formats.cells import listed, name_key, take, texts_of, values_of
from sfdetect.formats.dates import is_ambiguous
from sfdetect.formats.layout import (
    DATE_SAMPLE_ROWS,
    ID_NAMES,
    TEXT_NAMES,
    Layout,
    choose_sheets,
    day_order,
)
from sfdetect.formats.messages.exports import message_sheets
from sfdetect.formats.messages.folders import message_files, readable_files
from sfdetect.formats.sheets import Block, Sheet, is_blank
from sfdetect.formats.source import Source, open_source

BATCH_SIZE = 50_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chosen:
    """The columns that were read from a sheet, by their names there."""

    sheet: str
    """The name of a workbook's tab; empty for other formats."""
    text: tuple[str, ...]
    id: str | None
    date: str | None

    def __str__(self) -> str:
        parts = (
            f"text from {listed(self.text)}",
            f"ids from {listed([self.id])}" if self.id is not None else "rows numbered from 1",
            f"dates from {listed([self.date])}" if self.date is not None else "no dates",
        )
        return (f"sheet {listed([self.sheet])}: " if self.sheet else "") + ", ".join(parts)


@dataclass
class Messages:
    """The messages of an input, in batches. Each iteration reads it afresh."""

    path: Path
    text_column: str | None
    id_column: str | None
    batch_size: int
    strict: bool
    day_first: bool | None
    skipped: Counter[str] = field(default_factory=Counter)
    """How many rows held no message, by reason, once the last batch has been read."""
    chosen: list[Chosen] = field(default_factory=list)
    """Each distinct choice of sheet and columns, filled while reading."""

    def __iter__(self) -> Iterator[MessageBatch]:
        self.skipped.clear()
        self.chosen.clear()
        return rebatched(self._read_path(), self.batch_size)

    def _read_path(self) -> Iterator[MessageBatch]:
        is_folder = str(self.path) != "-" and self.path.is_dir()
        for file in message_files(self.path, self.skipped) if is_folder else [self.path]:
            prefix = f"{file.relative_to(self.path).as_posix()}:" if is_folder else ""
            with open_source(file) as source:
                if detect.is_zip(source) and not detect.is_workbook(source):
                    yield from self._read_zip(source, prefix)
                else:
                    yield from self._read_source(source, prefix)

    def _read_zip(self, source: Source, prefix: str) -> Iterator[MessageBatch]:
        with source.archive() as archive:
            members = {PurePath(name): name for name in archive.namelist() if name[-1:] != "/"}
            wanted = readable_files(source.name, sorted(members), self.skipped)
            for file in wanted:
                with archive.open(members[file]) as stream:
                    member = Source(f"{source.name}/{members[file]}", stream)
                    yield from self._read_source(
                        member, f"{prefix}{members[file]}:" if len(wanted) > 1 else prefix
                    )

    def _read_source(self, source: Source, prefix: str) -> Iterator[MessageBatch]:
        expected = [*TEXT_NAMES, *ID_NAMES, *filter(None, (self.text_column, self.id_column))]
        sheets = [sheet for sheet in message_sheets(source, expected, self.skipped) if sheet.header]
        if not sheets:
            return
        count = 0
        layouts = choose_sheets(sheets, self.text_column, self.id_column, self.strict)
        for sheet, layout in zip(sheets, layouts, strict=True):
            if layout is None:
                self._skip("row of a sheet without messages", sum(map(len, sheet.blocks())))
                continue
            self._skip("row above the header", sheet.rows_above)
            if (chosen := _chosen(sheet, layout)) not in self.chosen:
                self.chosen.append(chosen)
            # Each file and each further sheet may number its rows from 1 again.
            scope = f"{prefix}{sheet.title}:" if count else prefix
            for batch in self._read_sheet(sheet, layout):
                if not batch.has_ids:
                    numbers = map(str, range(count + 1, count + len(batch) + 1))
                    batch.ids = [prefix + number for number in numbers] if prefix else list(numbers)
                elif layout.has_serials and scope:
                    batch.ids = [scope + id for id in batch.ids]
                count += len(batch)
                yield batch

    def _read_sheet(self, sheet: Sheet, layout: Layout) -> Iterator[MessageBatch]:
        origin = Origin(
            tags=tuple(sheet.tags) if sheet.tags else None,
            id_column=layout.id,
            text_column=layout.text[0] if len(layout.text) == 1 else None,
            date_column=layout.date,
            day_first=self._day_order(sheet, layout.date),
            has_serials=layout.has_serials,
        )
        repeats: Counter[str] = Counter()
        for block in sheet.blocks():
            block, texts = self._with_messages(block, layout)
            if max(map(len, texts), default=0) > limits.MESSAGE_CHARACTERS:
                line = block.lines[texts.index(max(texts, key=len))]
                raise InputError(
                    f"{sheet.name} line {line} holds a message of more than "
                    f"{limits.MESSAGE_CHARACTERS:,} characters, which is the limit. Split it."
                )
            if layout.parent is not None:
                ids = _repeat_ids(texts_of(block.columns[layout.parent]), sheet.title, repeats)
            elif layout.id is not None:
                ids = _own_ids(texts_of(block.columns[layout.id]), texts)
            else:
                ids = [""] * len(texts)
            has_ids = (layout.id, layout.parent) != (None, None)
            yield MessageBatch(
                ids, texts, has_ids, replace(origin, header=tuple(block.header)), block.columns
            )

    def _with_messages(self, block: Block, layout: Layout) -> tuple[Block, list[str]]:
        """A block without its blank and outgoing rows, and its texts."""
        for position in layout.text:
            block.columns[position] = values_of(block.columns[position])
        texts = _texts(block, layout)
        dropped: set[int] = set()
        if layout.direction is not None:
            directions = enumerate(texts_of(block.columns[layout.direction]))
            dropped = {row for row, way in directions if way.strip().lower().startswith("out")}
            self._skip("outgoing message", len(dropped))
        if not all(texts) or any(map(str.isspace, texts)):
            empty = blank = [
                row for row, text in enumerate(texts) if not text.strip() and row not in dropped
            ]
            for column in block.columns:
                cells = take(column, blank) if blank else []
                blank = [row for row, cell in zip(blank, cells, strict=True) if is_blank([cell])]
            self._skip("blank row", len(blank))
            self._skip("empty text", len(empty) - len(blank))
            dropped.update(blank)
        if not dropped:
            return block, texts
        kept = [row for row in range(len(block)) if row not in dropped]
        columns = [take(column, kept) for column in block.columns]
        return Block(block.header, columns, [block.lines[row] for row in kept]), take(texts, kept)

    def _day_order(self, sheet: Sheet, column: int | None) -> bool | None:
        if column is None or self.day_first is not None:
            return self.day_first
        order = day_order(sheet, column)
        sample = values_of(sheet.sample.columns[column][:DATE_SAMPLE_ROWS]) if order is None else []
        if example := next(filter(is_ambiguous, sample), None):
            logger.warning(
                "%s has dates such as %s, where the day or the month may come first, so these "
                "messages have no date. Write the dates as in 2024-03-13, or give predict "
                "--day-first or --month-first.",
                sheet.name,
                example,
            )
        return order

    def _skip(self, reason: str, count: int) -> None:
        if count:
            self.skipped[reason] += count


def read_messages(
    path: Path,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    batch_size: int = BATCH_SIZE,
    strict: bool = True,
    day_first: bool | None = None,
) -> Messages:
    """Read a file, a folder's files, or standard input for `-`, in batches of at most `batch_size`.

    Unless `strict`, `text_column` is only a preference: a file without it is searched as usual.
    `day_first` says how to read 01/02/2024 where the file does not show it.
    """
    return Messages(Path(path), text_column, id_column, batch_size, strict, day_first)


def _chosen(sheet: Sheet, layout: Layout) -> Chosen:
    id, date = (
        None if column is None else sheet.header[column]
        for column in (layout.id if layout.parent is None else layout.parent, layout.date)
    )
    return Chosen(sheet.title, tuple(sheet.header[column] for column in layout.text), id, date)


def _texts(block: Block, layout: Layout) -> list[str]:
    if len(layout.text) > 1:
        return _merged(block, layout.text)
    texts = texts_of(block.columns[layout.text[0]])
    if layout.direction is not None:
        # RapidPro guards such text with an apostrophe.
        return [text[1:] if text.startswith("'=") else text for text in texts]
    return texts


def _merged(block: Block, columns: tuple[int, ...]) -> list[str]:
    """Each row's distinct answers, a line each. A title stands in where there is none."""
    are_titles = [name_key(block.header[column]) == "title" for column in columns]
    merged = []
    for cells in zip(*(texts_of(block.columns[column]) for column in columns), strict=True):
        filled = [
            (cell, is_title)
            for cell, is_title in zip(cells, are_titles, strict=True)
            if cell.strip()
        ]
        answers = [cell for cell, is_title in filled if not is_title] or [
            cell for cell, _ in filled
        ]
        merged.append("\n".join(dict.fromkeys(answers)))
    return merged


def _own_ids(cells: list[str], texts: list[str]) -> list[str]:
    """A row that lacks an id gets one from its text, which holds in tomorrow's export too."""
    ids = list(map(str.strip, cells))
    if all(ids):
        return ids
    return [
        id or f"text-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
        for id, text in zip(ids, texts, strict=True)
    ]


def _repeat_ids(parents: list[str], group: str, seen: Counter[str]) -> list[str]:
    ids = []
    for parent in parents:
        seen[parent] += 1
        ids.append(f"{parent}/{group}/{seen[parent]}")
    return ids
