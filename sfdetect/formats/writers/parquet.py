"""Writing columns as Parquet."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from sfdetect.formats.cells import Column, texts_of, values_of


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
