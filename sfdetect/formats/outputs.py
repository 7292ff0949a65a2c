"""Writing predictions."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import orjson

from sfdetect.files import replacing
from sfdetect.formats.messages import MessageBatch
from sfdetect.formats.tables import write_table
from sfdetect.records import Predictions


def json_rows(ids: Sequence[str], predictions: Predictions) -> list[dict]:
    return [{"id": id, **asdict(row)} for id, row in zip(ids, predictions, strict=True)]


class Output:
    def __init__(self, compact: bool) -> None:
        self.compact = compact
        self.rows: list[dict] = []

    def write(self, batch: MessageBatch, predictions: Predictions) -> None:
        if self.compact:
            self.rows += [
                {"id": i, "types": t} for i, t in zip(batch.ids, predictions.types, strict=True)
            ]
        else:
            self.rows += json_rows(batch.ids, predictions)


@contextmanager
def open_output(
    path: Path | None, type_names: Sequence[str], *, compact: bool = False
) -> Iterator[Output]:
    output = Output(compact)
    yield output
    lines = b"".join(orjson.dumps(row) + b"\n" for row in output.rows)
    if path is None or str(path) == "-":
        sys.stdout.buffer.write(lines)
    elif path.suffix == ".jsonl":
        with replacing(path) as partial:
            partial.write_bytes(lines)
    else:
        write_table(path, ["id", "types"], [(r["id"], " ".join(r["types"])) for r in output.rows])
