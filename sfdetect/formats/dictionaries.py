"""Bilingual dictionaries."""

from pathlib import Path

from sfdetect.formats.tables import read_table


def read_dictionary(path: Path, language: str) -> list[tuple[str, str]]:
    table = read_table(path)
    english = int(table.header[1].lower() in ("en", "english"))
    return [(row[english], row[1 - english]) for row in table.rows]
