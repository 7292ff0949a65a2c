"""Writing predictions in the format that the output's extension names."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Protocol

from sfdetect.errors import OutputError
from sfdetect.files import replacing
from sfdetect.formats.batches import MessageBatch
from sfdetect.formats.outputs.json_lines import compact_lines, full_lines
from sfdetect.records import Predictions

_FRAME_FORMATS = (".hxl.csv", ".json", ".geojson")
_FORMATS = (*_FRAME_FORMATS, ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet")


class Output(Protocol):
    def write(self, batch: MessageBatch, predictions: Predictions) -> None: ...


class _Writer(Output, Protocol):
    def finish(self) -> None: ...


class _JsonLines:
    def __init__(self, file: IO[bytes], compact: bool) -> None:
        self._file, self._compact = file, compact

    def write(self, batch: MessageBatch, predictions: Predictions) -> None:
        if self._compact:
            lines = compact_lines(batch.ids, predictions)
        else:
            lines = full_lines(batch.ids, predictions, batch.dates)
        self._file.writelines(lines)

    def finish(self) -> None:
        self._file.flush()


def output_format(path: Path, compact: bool = False) -> str:
    """The extension that decides the format, if it is one that can be written."""
    suffix = next((suffix for suffix in _FORMATS if path.name.lower().endswith(suffix)), None)
    if suffix is None:
        raise OutputError(f"{path} names no format. End it in one of: {' '.join(sorted(_FORMATS))}")
    if compact and suffix in _FRAME_FORMATS:
        raise OutputError(
            f"A {suffix} file holds whole frames. Leave out --compact, or write .jsonl or .csv."
        )
    return suffix


@contextmanager
def open_output(
    path: Path | None, type_names: Sequence[str], *, compact: bool = False
) -> Iterator[Output]:
    """Write to a file, which appears only if the block succeeds, or to standard output."""
    with ExitStack() as stack:
        if path is None or str(path) == "-":
            sys.stdout.flush()
            writer: _Writer = _JsonLines(sys.stdout.buffer, compact)
        else:
            suffix = output_format(Path(path), compact)
            partial = stack.enter_context(replacing(Path(path)))
            writer = _open_writer(stack, partial, suffix, type_names, compact)
        yield writer
        writer.finish()


def _open_writer(
    stack: ExitStack, path: Path, suffix: str, type_names: Sequence[str], compact: bool
) -> _Writer:
    if suffix == ".jsonl":
        return _JsonLines(stack.enter_context(path.open("wb")), compact)
    if suffix in _FRAME_FORMATS:
        from sfdetect.formats.outputs.frame_outputs import LorehltFrames, MapFeatures, PlaceCounts

        if suffix == ".hxl.csv":
            return PlaceCounts(path, type_names)
        file = stack.enter_context(path.open("wb"))
        return LorehltFrames(file) if suffix == ".json" else MapFeatures(file)
    from sfdetect.formats.outputs.result_tables import ResultTable

    scratch = stack.enter_context(tempfile.TemporaryFile(dir=path.parent))  # noqa: SIM115
    return ResultTable(path, scratch, type_names, compact)
