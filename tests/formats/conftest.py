from pathlib import Path

import pytest

from sfdetect.formats.messages import read_messages


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, exactly as given."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Save sheets of rows, written by another library than the one that sfdetect writes with."""

    def save(name="book.xlsx", **sheets):
        import openpyxl

        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture(scope="session")
def read():
    """All the messages of an input, as pairs of id and text."""

    def pairs(path, **options):
        batches = read_messages(path, **options)
        return [pair for batch in batches for pair in zip(batch.ids, batch.texts, strict=True)]

    return pairs
