"""Reading Parquet."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow import parquet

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
