"""Arrow's parser for large files, for as long as they are tidy enough to leave it no doubt."""

from collections.abc import Generator
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from sfdetect.formats.sheets import Block

_CHUNK_BYTES = 4 << 20
_QUOTE, _LINE_FEED = b'"\n'


def tidy_blocks(
    stream: IO[bytes], header: list[str], line: int, delimiter: str, quoted: bool
) -> Generator[Block, None, tuple[int, int]]:
    """Yield blocks of UTF-8 rows, then return the offset and line at which they stopped."""
    names = [str(position) for position in range(len(header))]
    options = (
        csv.ReadOptions(column_names=names, block_size=2 * _CHUNK_BYTES + 1, use_threads=False),
        csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quoted and '"',
            newlines_in_values=True,
            ignore_empty_lines=False,
        ),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    offset, rest = stream.tell(), b""
    while fresh := stream.read(_CHUNK_BYTES):
        chunk = rest + fresh
        ends, breaks = _row_ends(np.frombuffer(chunk, np.uint8), delimiter, quoted)
        if not len(ends):
            break
        size = int(ends[-1]) + 1
        try:
            table = csv.read_csv(pa.BufferReader(memoryview(chunk)[:size]), *options)
        except pa.ArrowInvalid:
            break
        if len(table) != len(ends):
            break
        lines = line + np.concatenate(([0], breaks + 1))
        yield Block(header, [column.chunk(0) for column in table.columns], lines[:-1].tolist())
        offset, line, rest = offset + size, int(lines[-1]), chunk[size:]
        if len(rest) > _CHUNK_BYTES:
            break
    return offset, line


def _row_ends(chunk: np.ndarray, delimiter: str, quoted: bool) -> tuple[np.ndarray, np.ndarray]:
    """The line feeds that end rows, by offset and by count. None, if the quoting is untidy."""
    feeds = np.flatnonzero(chunk == _LINE_FEED)
    quotes = np.flatnonzero(chunk == _QUOTE) if quoted else feeds[:0]
    before_opening = chunk[np.maximum(quotes[0::2] - 1, 0)]
    after_closing = chunk[np.minimum(quotes[1::2] + 1, len(chunk) - 1)]
    neighbours = list(f'{delimiter}"\r\n'.encode())
    if not np.isin(np.concatenate((before_opening, after_closing)), neighbours).all():
        return feeds[:0], feeds[:0]
    breaks = np.flatnonzero(np.searchsorted(quotes, feeds) % 2 == 0)
    return feeds[breaks], breaks
