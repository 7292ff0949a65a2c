"""Parsing any export of messages into sheets: a table, a chat, documents or plain text."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice

from sfdetect.errors import InputError
from sfdetect.formats import lorelei
from sfdetect.formats.detect import is_json, is_text, is_xml, refuse_web_page, table_sheets
from sfdetect.formats.headings import count_expected
from sfdetect.formats.messages import telegram, whatsapp
from sfdetect.formats.parsers.delimited import read_delimited
from sfdetect.formats.parsers.json_documents import json_values, records_sheet
from sfdetect.formats.sheets import Row, Sheet, sheet_of
from sfdetect.formats.source import Source

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


def message_sheets(source: Source, expected: Collection[str], skipped: Counter[str]) -> list[Sheet]:
    """What is no message counts as `skipped`."""
    if not is_text(source):
        return table_sheets(source, expected, optional_header=True)
    refuse_web_page(source)
    if is_xml(source) and "<LCTL_TEXT" in source.opening:
        return [sheet_of(source.name, lorelei.HEADER, lambda: lorelei.ltf_rows(source))]
    if is_json(source):
        return [_json_sheet(source, skipped)]
    if whatsapp.is_whatsapp(source):
        rows = _counted(lambda counts: whatsapp.whatsapp_rows(source, counts), skipped)
        return [sheet_of(source.name, whatsapp.HEADER, rows)]
    if source.suffix in _TABLE_SUFFIXES or is_xml(source):
        return table_sheets(source, expected, optional_header=True)
    if table := _table_in_plain_text(source, expected):
        return [table]
    return [sheet_of(source.name, ["text"], lambda: _line_rows(source))]


def _json_sheet(source: Source, skipped: Counter[str]) -> Sheet:
    values = json_values(source)
    first = list(islice(values, 2))
    document = first[0][1] if len(first) == 1 else None
    if isinstance(document, dict) and telegram.telegram_chats(document):
        rows = _counted(lambda counts: telegram.telegram_rows(document, counts), skipped)
        return sheet_of(source.name, telegram.HEADER, rows)
    if isinstance(document, dict) and "text" not in document:
        # An API's answer: the records, wrapped in an object.
        lists = [item for item in document.values() if isinstance(item, list) and item]
        if len(lists) == 1 and isinstance(lists[0][0], dict):
            return records_sheet(source.name, lambda: enumerate(lists[0], 1))
    if source.opening.lstrip().startswith("["):
        items = list(chain(first, values))
        return records_sheet(source.name, lambda: items)
    return records_sheet(source.name, lambda: json_values(source))


def _table_in_plain_text(source: Source, expected: Collection[str]) -> Sheet | None:
    """Standard input and .txt files hold a table only if a header, or even tabs, show it."""
    lines = [line for line in source.opening.split("\n", 100)[:100] if line.strip()]
    tabs = {line.strip().count("\t") for line in lines}
    if len(lines) > 1 and len(tabs) == 1 and tabs != {0}:
        return read_delimited(source, expected, optional_header=True)
    try:
        sheet = read_delimited(source, expected, optional_header=False)
    except InputError:
        return None
    names = count_expected(sheet.header, expected)
    if sheet.tags or names > 1:
        return sheet
    return sheet if names and all(name.strip() in lines[0] for name in sheet.header) else None


def _line_rows(source: Source) -> Iterator[Row]:
    return (Row(number, [line.rstrip("\r\n")]) for number, line in enumerate(source.lines(), 1))


def _counted(
    rows: Callable[[Counter[str]], Iterator[Row]], skipped: Counter[str]
) -> Callable[[], Iterator[Row]]:
    """A sheet may be read several times over, but what it skips must count once."""
    counted = False

    def read() -> Iterator[Row]:
        nonlocal counted
        counts: Counter[str] = Counter()
        yield from rows(counts)
        if not counted:
            skipped.update(counts)
            counted = True

    return read
