"""Small tables, read and written whole: references, corpora, word lists and review sheets."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sfdetect.errors import InputError, OutputError
from sfdetect.files import replacing
from sfdetect.formats.cells import find_column, listed, transposed
from sfdetect.formats.detect import table_sheets
from sfdetect.formats.headings import count_expected
from sfdetect.formats.sheets import Sheet
from sfdetect.formats.source import open_source
from sfdetect.formats.writers.delimited import restored, write_delimited
from sfdetect.formats.writers.workbooks import Form, write_workbook


@dataclass
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]
    """As wide as the header. Blank rows are left out."""
    lines: list[int]
    """Where each row starts in the file, counting from 1."""

    def has(self, name: str) -> bool:
        return find_column(self.header, [name]) is not None

    def column(self, *names: str) -> list[str]:
        """The first of these columns that the table has, ignoring case and spaces."""
        position = find_column(self.header, names)
        if not self.header:
            raise InputError(f'{self.name} is empty. It needs a header with "{names[0]}".')
        if position is None:
            raise InputError(
                f'{self.name} needs a column "{names[0]}", but its columns are '
                f"{listed(self.header)}. Rename one, or add a header row."
            )
        return [row[position] for row in self.rows]


def read_table(path: Path, expected: Collection[str] = ()) -> Table:
    """Read every cell as text. `expected` names help to find the header, and the right sheet."""
    with open_source(Path(path)) as source:
        sheets = table_sheets(source, expected)
        if not sheets:
            return Table(source.name, [], [], [])
        sheet = max(sheets, key=lambda sheet: count_expected(sheet.header, expected))
        return _whole(source.name, sheet)


def _whole(name: str, sheet: Sheet) -> Table:
    header, rows, lines = sheet.header, [], []
    for block in sheet.blocks():
        header = block.header
        for line, cells in block.text_rows():
            if "".join(cells).strip():
                rows.append(list(map(restored, cells)) if sheet.is_delimited else cells)
                lines.append(line)
    for row in rows:
        row += [""] * (len(header) - len(row))
    used = [n for n, title in enumerate(header) if title.strip() or any(row[n] for row in rows)]
    if len(used) < len(header):
        rows = [[row[n] for n in used] for row in rows]
    names = [restored(header[n]) if sheet.is_delimited else header[n] for n in used]
    return Table(name, names, rows, lines)


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], form: Form | None = None
) -> None:
    """Write .csv, .tsv or .xlsx, all at once or not at all. Only .xlsx shows a `form`."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise OutputError(f"{path} cannot hold a table. End its name in .xlsx, .csv or .tsv.")
    columns = transposed(rows)
    with replacing(path) as partial:
        if suffix == ".xlsx":
            write_workbook(partial, [header], [columns], form)
        else:
            write_delimited(partial, [header], [columns], reversible=True)
