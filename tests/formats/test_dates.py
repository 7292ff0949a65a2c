import pytest

from sfdetect.formats.messages import read_messages


@pytest.fixture
def dates(saved):
    def read(*cells, **options):
        path = saved("m.tsv", "date\ttext\n" + "".join(f"{cell}\tdlo\n" for cell in cells))
        return [date for batch in read_messages(path, **options) for date in batch.dates]

    return read


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[(day, "2024-03-13") for day in ("13/03/2024", "3/13/24", "2024/3/13", "13-Mar-24")],
        *[(day, "2024-03-13") for day in ("March 13, 2024", "45364", "20240313")],
        *[(day, "2010-01-22") for day in ("22 janvier 2010", "22 de enero de 2010", "22-janv.-10")],
        *[
            (day, "2010-01-22")
            for day in ("٢٢ يناير ٢٠١٠", "22 كانون الثاني 2010", "22 января 2010 г.")
        ],
        ("mar. 1er FEVRIER 2011 à 14h30", "2011-02-01T14:30:00"),
        *[(cell, None) for cell in ("22 janvier", "22 janvier 14h30", "31 février 2010")],
        ("02.03.2024", "2024-03-02"),
        ("3/13/2024 12:05 AM", "2024-03-13T00:05:00"),
        ("2024-03-13T09:00:00Z", "2024-03-13T09:00:00+00:00"),
        ("1710336660", "2024-03-13T13:31:00+00:00"),
        *[(cell, None) for cell in ("", "soon", "09:00:00", "31/02/2024", "13 March", "7")],
    ],
)
def test_spellings(dates, cell, expected):
    assert dates(cell) == [expected]


def test_the_day_order_is_settled_over_the_whole_file(dates):
    assert dates(*["01/02/2024"] * 3000, "13/02/2024")[0] == "2024-02-01"
    assert dates(*["01/02/2024"] * 3000, "01/13/2024")[0] == "2024-01-02"


def test_time_stamps_run_over_days_in_a_row(dates):
    assert dates("3/1/24 9:00", "3/2/24 9:00") == ["2024-03-01T09:00:00", "2024-03-02T09:00:00"]


def test_an_order_that_nothing_shows_is_not_guessed(dates, caplog):
    assert dates("01/02/2024") == [None]
    assert "01/02/2024" in caplog.text
    assert dates("01/02/2024", day_first=True) == ["2024-02-01"]
