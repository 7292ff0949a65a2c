"""Reading messages in batches."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sfdetect.formats.tables import read_table


@dataclass
class MessageBatch:
    ids: list[str]
    texts: list[str]
    has_ids: bool = True

    @property
    def dates(self) -> list[str | None]:
        return [None] * len(self)

    def __len__(self) -> int:
        return len(self.ids)

    def select(self, rows: Sequence[int]) -> "MessageBatch":
        return MessageBatch(
            [self.ids[r] for r in rows], [self.texts[r] for r in rows], self.has_ids
        )


class Messages:
    def __init__(self, ids: list[str] | None, texts: list[str], size: int) -> None:
        self.skipped: Counter[str] = Counter()
        self._all = MessageBatch(ids or [str(n + 1) for n in range(len(texts))], texts, bool(ids))
        self._size = size

    def __iter__(self) -> Iterator[MessageBatch]:
        rows = range(len(self._all))
        for start in rows[:: self._size]:
            yield self._all.select(rows[start : start + self._size])


def read_messages(
    path: Path,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    batch_size: int = 20_000,
    strict: bool = True,
) -> Messages:
    if str(path) == "-":
        return Messages(None, sys.stdin.read().splitlines(), batch_size)
    if path.suffix == ".txt":
        return Messages(None, path.read_text(encoding="utf-8").splitlines(), batch_size)
    if path.suffix == ".jsonl":
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        return Messages([str(r["id"]) for r in rows], [r["text"] for r in rows], batch_size)
    table = read_table(path)
    ids = table.column(id_column or "id") if table.has(id_column or "id") else None
    return Messages(ids, table.column(text_column or "text", "text"), batch_size)
