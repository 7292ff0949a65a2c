"""Reading JSON: one value a line, or one document."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from sfdetect.errors import InputError
from sfdetect.formats import limits
from sfdetect.formats.sheets import Block, Sheet, check_width
from sfdetect.formats.source import Source

# Unlike orjson, this keeps long numeric ids exact and accepts the NaN that Python's tools write.
_decode = json.JSONDecoder(strict=False).raw_decode
_SPACE = re.compile(r"[\s\ufeff]*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_BLOCK_RECORDS = 500

Numbered = tuple[int, Any]


def json_values(source: Source) -> Iterator[Numbered]:
    """Each value with its line. The items of a top-level array count as values."""
    first_line = re.split("[\r\n]", source.opening.lstrip(), maxsplit=1)[0]
    try:
        is_by_line = isinstance(_decode(first_line)[0], dict | str)
    except (ValueError, RecursionError):
        is_by_line = (
            source.suffix in (".jsonl", ".ndjson")
            and first_line.strip() not in "{["
            and first_line[0] != "["
        )
    if is_by_line:
        for number, line in enumerate(source.lines(), 1):
            yield from _values(source.name, line, number)
        return
    source.check_document_size()
    with source.text() as file:
        values = list(_values(source.name, file.read(), 1))
    is_array = len(values) == 1 and isinstance(values[0][1], list)
    yield from enumerate(values[0][1], 1) if is_array else values


def _values(name: str, text: str, line: int) -> Iterator[Numbered]:
    may_be_deep = text.count("{") + text.count("[") > limits.NESTING
    may_be_cut = "\\ud" in text or "\\uD" in text
    text, end = text.rstrip(), 0
    while end < len(text):
        start = end if text[end] == "{" else _SPACE.match(text, end).end()  # type: ignore[union-attr]
        try:
            value, end = _decode(text, start)
            if may_be_deep and _is_too_deep(value):
                raise RecursionError
        except RecursionError:
            raise limits.too_deep(name) from None
        except ValueError as error:
            raise InputError(
                f"{name} line {line + getattr(error, 'lineno', 1) - 1} is not valid JSON "
                f"({getattr(error, 'msg', error)}). Mend that line, or export the file again."
            ) from error
        yield line, _mended(value) if may_be_cut else value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        children = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        level = [child for child in chain.from_iterable(children) if isinstance(child, dict | list)]
    return bool(level)


def _mended(value: Any) -> Any:
    """Gateways cut long messages, even in the middle of an emoji. Half of one cannot be stored."""
    if isinstance(value, str):
        return _HALF_CHARACTER.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_mended(key): _mended(item) for key, item in value.items()}
    return list(map(_mended, value)) if isinstance(value, list) else value


def records_sheet(name: str, records: Callable[[], Iterable[Numbered]]) -> Sheet:
    """A table with a row for each object, and a column for each key."""

    def blocks() -> Iterator[Block]:
        keys: dict[str, None] = {}
        remaining = iter(records())
        while group := list(islice(remaining, _BLOCK_RECORDS)):
            rows = [
                value if type(value) is dict else _record(name, line, value)
                for line, value in group
            ]
            keys |= dict.fromkeys(chain.from_iterable(rows))
            check_width(name, len(keys))
            columns = [[row.get(key) for row in rows] for key in keys]
            yield Block(list(keys), columns, [line for line, _ in group])

    sheet = Sheet(name, [], blocks)
    sheet.header = sheet.sample.header
    return sheet


def _record(name: str, line: int, value: object) -> dict:
    if isinstance(value, str | None):
        return {"text": value}
    raise InputError(f'{name} item {line} is not an object. Write each as {{"text": "…"}}.')
