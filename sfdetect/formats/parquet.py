"""Reading and writing Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from sfdetect.formats.cells import Column, texts_of, values_of
from sfdetect.formats.sheets import Block, Sheet, check_width
from sfdetect.formats.source import Source

_BLOCK_ROWS = 10_000
_BLOCK_BYTES = 8 << 20


def read_parquet(source: Source) -> Sheet:
    try:
        file = parquet.ParquetFile(source.bytes_from(), buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise source.damaged(error) from error
    header, metadata = file.schema_arrow.names, file.metadata
    check_width(source.name, len(header))
    size = sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups))
    rows = min(_BLOCK_ROWS, _BLOCK_BYTES * metadata.num_rows // max(size, 1) + 1)

    def blocks() -> Iterator[Block]:
        line = 1
        try:
            for batch in file.iter_batches(rows, use_threads=False):
                yield Block(header, batch.columns, range(line, line + len(batch)))
                line += len(batch)
        except (pa.ArrowException, OSError) as error:
            raise source.damaged(error) from error

    return Sheet(source.name, header, blocks)


def write_parquet(
    path: Path, header: Sequence[str], blocks: Callable[[], Iterable[list[Column]]]
) -> None:
    """A column keeps its kind if all its values share one, and is text otherwise."""
    kinds: list[set[pa.DataType]] = [set() for _ in header]
    for columns in blocks():
        for seen, column in zip(kinds, columns, strict=True):
            seen.add(_kind(column))
    schema = pa.schema(zip(_distinct(header), map(_common_kind, kinds), strict=True))
    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        for columns in blocks():
            arrays = list(map(_array, columns, schema.types))
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def _kind(column: Column) -> pa.DataType:
    if not isinstance(column, list):
        return column.type
    classes = set(map(type, column)) - {type(None)}
    if classes & {str, dict, list} or (len(classes) > 1 and classes != {int, float}):
        return pa.string()
    try:
        return pa.array(column).type
    except (pa.ArrowException, OverflowError):
        return pa.string()


def _common_kind(kinds: set[pa.DataType]) -> pa.DataType:
    kinds = kinds - {pa.null()}
    if kinds == {pa.int64(), pa.float64()}:
        return pa.float64()
    return kinds.pop() if len(kinds) == 1 else pa.string()


def _array(column: Column, kind: pa.DataType) -> pa.Array:
    if not isinstance(column, list) and column.type == kind:
        return column
    values = values_of(column)
    if kind == pa.string() and not set(map(type, values)) <= {str, type(None)}:
        values = [
            None if value is None else text
            for value, text in zip(values, texts_of(values), strict=True)
        ]
    return pa.array(values, kind)


def _distinct(header: Sequence[str]) -> list[str]:
    """Parquet's readers cannot open a file whose names repeat."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        while name in names or not name:
            name = f"{name or 'column'}_{position}"
        names[name] = None
    return list(names)
