"""Messages over time, in as fine steps as fit on a page."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate

from sfdetect.web.report.counts import Tally

MAX_STEPS = 100
STRAY_SHARE = 0.01
"""So few messages at either end, far from the rest, come from a wrong clock or an old chat."""


def _day(ordinal: int) -> str:
    day = datetime.fromordinal(ordinal)
    return f"{day.day} {day:%b %Y}"


# Each step's name, the number of the step that a moment falls in, and the start of such a step.
_STEPS: tuple[tuple[str, Callable[[datetime], int], Callable[[int], str]], ...] = (
    (
        "hour",
        lambda moment: moment.toordinal() * 24 + moment.hour,
        lambda step: f"{_day(step // 24)}, {step % 24:02}:00",
    ),
    ("day", datetime.toordinal, _day),
    ("week", lambda moment: (moment.toordinal() - 1) // 7, lambda step: _day(step * 7 + 1)),
    (
        "month",
        lambda moment: moment.year * 12 + moment.month - 1,
        lambda step: f"{datetime(step // 12, step % 12 + 1, 1):%b %Y}",
    ),
    ("year", lambda moment: moment.year, str),
)


@dataclass
class Timeline:
    step: str
    labels: list[str]
    messages: list[int]
    by_type: list[Counter[str]]
    period: str

    def series(self, type: str) -> list[int]:
        return [counts[type] for counts in self.by_type]


def build_timeline(hours: Mapping[str, Tally]) -> Timeline | None:
    """None if no message has an ISO 8601 date."""
    dated = []
    for written, tally in hours.items():
        with suppress(ValueError):
            dated.append((datetime.fromisoformat(written).replace(tzinfo=None), tally))
    if not dated:
        return None
    dated = _without_strays(sorted(dated, key=lambda pair: pair[0]))
    first, last = dated[0][0], dated[-1][0]
    steps = _STEPS if any(moment.hour for moment, _ in dated) else _STEPS[1:]
    fitting = (step for step in steps if step[1](last) - step[1](first) < MAX_STEPS)
    name, number, label = next(fitting, steps[-1])
    numbers = range(max(number(first), number(last) - MAX_STEPS + 1), number(last) + 1)
    totals = {step: Tally() for step in numbers}
    for moment, tally in dated:
        if number(moment) in totals:
            totals[number(moment)].combinations.update(tally.combinations)
    return Timeline(
        name,
        [label(step) for step in numbers],
        [tally.messages for tally in totals.values()],
        [tally.by_type() for tally in totals.values()],
        " to ".join(dict.fromkeys(_day(moment.toordinal()) for moment in (first, last))),
    )


def _without_strays(dated: list[tuple[datetime, Tally]]) -> list[tuple[datetime, Tally]]:
    so_far = list(accumulate(tally.messages for _, tally in dated))
    low, high = (
        dated[bisect_left(so_far, share * so_far[-1])][0]
        for share in (STRAY_SHARE, 1 - STRAY_SHARE)
    )
    reach = max(2 * (high - low), timedelta(days=60))
    return [pair for pair in dated if low - pair[0] <= reach and pair[0] - high <= reach]
