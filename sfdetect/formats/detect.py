"""Telling an input's format from its content, and parsing a table into sheets."""

import re
from collections.abc import Collection

from sfdetect.errors import InputError
from sfdetect.formats.parsers.delimited import read_delimited
from sfdetect.formats.parsers.json_documents import json_values, records_sheet
from sfdetect.formats.sheets import Sheet
from sfdetect.formats.source import Source

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*\Z))')
_HTML = re.compile(
    r"\s*(?:(?:<\?xml[^>]*>|<!--[^>]*>)\s*)*<(?:!doctype\s+html|html|head|body|meta|table)[\s>]",
    re.IGNORECASE,
)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def is_zip(source: Source) -> bool:
    return source.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(source: Source) -> bool:
    if not is_zip(source):
        return source.head.startswith(_OLD_EXCEL)
    with source.archive() as archive:
        return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def is_parquet(source: Source) -> bool:
    return source.head.startswith(b"PAR1\x15")


def is_text(source: Source) -> bool:
    return not (
        is_zip(source) or is_parquet(source) or source.head.startswith((_OLD_EXCEL, b"%PDF"))
    )


def is_json(source: Source) -> bool:
    return is_text(source) and (
        source.suffix in _JSON_SUFFIXES or bool(_JSON.match(source.opening))
    )


def is_xml(source: Source) -> bool:
    return is_text(source) and source.opening.lstrip().startswith(
        ("<?xml", "<!DOCTYPE", "<LCTL_TEXT", "<lift")
    )


def refuse_web_page(source: Source) -> None:
    if not (is_text(source) and _HTML.match(source.opening)):
        return
    if "Made with sfdetect" in source.opening:
        raise InputError(
            f"{source.name} is a report that sfdetect wrote. Open it in a web browser, and give "
            "the file that holds the messages instead."
        )
    raise InputError(
        f"{source.name} is a web page, not a table. Save its content as .xlsx or .csv; Excel "
        "opens a page that holds a table."
    )


def table_sheets(
    source: Source, expected: Collection[str], optional_header: bool = False
) -> list[Sheet]:
    """Parse a table. Only a workbook gives several sheets."""
    if is_workbook(source):
        from sfdetect.formats.parsers.workbooks import read_workbook

        return read_workbook(source, expected, optional_header)
    if is_parquet(source):
        from sfdetect.formats.parsers.parquet import read_parquet

        return [read_parquet(source)]
    refuse_web_page(source)
    if not is_text(source) or is_xml(source):
        raise InputError(f"{source.name} is not a table. Save its content as .xlsx or .csv.")
    if is_json(source):
        return [records_sheet(source.name, lambda: json_values(source))]
    return [read_delimited(source, expected, optional_header)]
