"""Dates as people and phones write them, turned into ISO 8601."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from sfdetect.formats.month_names import split_at_month

_NUMERIC = re.compile(r"(\d{1,4})([./-]) ?(\d{1,2})[./-] ?(\d{1,4})(?!\d)\.?(.*)", re.DOTALL)
_CLOCK = re.compile(r"(\d{1,2})[:.h](\d\d)(?:[:.](\d\d))?")
_AFTERNOON = re.compile(r"p\.?\s?m|م|下午|오후", re.IGNORECASE)
_MORNING = re.compile(r"a\.?\s?m|ص|上午|오전", re.IGNORECASE)
_NUMBER = re.compile(r"\d{1,13}(?:\.\d+)?")
_WORD = re.compile(r"[^\W\d]{2}")
_DAY_AND_YEAR = re.compile(r"\D*(\d{1,2})\D*\|\D*(\d{4}|\d\d)(?!\d)(\D.*)?", re.DOTALL)
_EXCEL_EPOCH = datetime(1899, 12, 30)


def iso_date(value: object, day_first: bool | None) -> str | None:
    """The date, with its time if it has one. None if it is no date, or could be either of two."""
    moment = value if isinstance(value, date) else _parsed(str(value or "").strip(), day_first)
    return moment.isoformat() if moment else None


def settle_day_order(values: Iterable[object]) -> bool | None:
    """Whether the day comes first in a whole column, if anything in it shows that."""
    timed: set[tuple[date, date]] = set()
    for value in values:
        match = _NUMERIC.match(value.strip()) if isinstance(value, str) else None
        if not match or len(match[1]) > 2:
            continue
        first, second = int(match[1]), int(match[3])
        if min(first, second) <= 12 < max(first, second) <= 31:
            return first > 12
        if _CLOCK.search(match[5]) and (day := _day(match, True)) and (other := _day(match, False)):
            timed.add((day, other))
    # Time-stamped messages run over days in a row, not over the same day of several months.
    if len(timed) > 1:
        by_day, by_month = (max(days) - min(days) for days in zip(*timed, strict=True))
        if min(by_day, by_month).days < 12:
            return by_day < by_month
    return None


def is_ambiguous(value: object) -> bool:
    """Whether a value, such as 01/02/2024, can be read two ways."""
    match = _NUMERIC.match(value.strip()) if isinstance(value, str) else None
    return bool(match and not _day(match, None) and _day(match, True))


def is_in_words(text: str) -> bool:
    return bool(_WORD.search(text))


def _day(match: re.Match[str], day_first: bool | None) -> date | None:
    first, second, third = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) > 2:
        year, month, day = first, second, third
    else:
        year = third + 2000 if third < 100 else third
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif day_first is None and match[2] == ".":
            day_first = True  # No country writes the month first with full stops.
        elif day_first is None:
            return None
        day, month = (first, second) if day_first else (second, first)
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _parsed(text: str, day_first: bool | None) -> date | None:
    try:
        if text[4:5] == "-" and text[7:8] == "-":
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
    except ValueError:
        pass
    try:
        if match := _NUMERIC.match(text):
            day = _day(match, day_first)
            return day and _with_clock(day, match[5])
        if _NUMBER.fullmatch(text):
            return _from_number(float(text))
    except ValueError:
        return None
    return _from_words(text) if 6 < len(text) < 60 else None


def _with_clock(day: date, rest: str) -> date:
    clock = _CLOCK.search(rest)
    if not clock:
        return day
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if _AFTERNOON.search(rest) or (_MORNING.search(rest) and hour <= 12):
        hour = hour % 12 + 12 * bool(_AFTERNOON.search(rest))
    return datetime(day.year, day.month, day.day, hour, minute, second)


def _from_number(number: float) -> date | None:
    """A spreadsheet's day count, 20240313, or Unix time in seconds or milliseconds."""
    if 30_000 < number < 70_000:
        moment = _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
        return moment.date() if number.is_integer() else moment
    if 19_000_000 < number < 21_000_000:
        return date.fromisoformat(str(int(number)))
    seconds = number / 1000 if number > 1e11 else number
    return datetime.fromtimestamp(int(seconds), UTC) if 6e8 < seconds < 4e9 else None


@lru_cache(maxsize=4096)
def _from_words(text: str) -> date | None:
    return _from_english(text) or (_from_month_name(text) if is_in_words(text) else None)


def _from_month_name(text: str) -> date | None:
    """Day, month and year in that order, among any other words: `le 1er févr. 2010 à 14h30`."""
    parts = split_at_month(text)
    match = parts and _DAY_AND_YEAR.fullmatch(f"{parts[0]}|{parts[2]}")
    if not (parts and match):
        return None
    day, year, rest = int(match[1]), int(match[2]), match[3] or ""
    if year < 100 and _CLOCK.match(match[2] + rest):  # An hour, with no year before it.
        return None
    clock = _CLOCK.search(rest)
    try:
        moment = date(year + 2000 * (year < 100), parts[1], day)
        return _with_clock(moment, rest[clock.start() :]) if clock else moment
    except ValueError:
        return None


def _from_english(text: str) -> date | None:
    from dateutil import parser

    # Two defaults show which parts the text really gives.
    defaults = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)
    try:
        one, other = (parser.parse(text, default=default, ignoretz=True) for default in defaults)
    except (ValueError, OverflowError):
        return None
    if one.date() != other.date():
        return None
    return one if one == other else one.date()
