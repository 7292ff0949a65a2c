"""Where to draw each place on the report's plot of coordinates."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sfdetect.web.report.counts import PlaceTally
from sfdetect.web.report.map_labels import Label, Spot, place_labels

WIDTH, MAX_HEIGHT, MIN_HEIGHT = 560, 440, 240
MAX_CIRCLES = 400
LABEL_SIZES = {"wide": 12, "narrow": 20}
"""A phone shrinks the plot, so it gets larger names, and fewer of them fit."""
MAX_LANDMARKS = 1500
_MARGIN = 44
_MIN_SPAN_DEGREES = 0.2
_KM_IN_A_DEGREE = 111.2
_MIN_RADIUS, _MAX_RADIUS = 2.5, 22


@dataclass
class Circle:
    place: PlaceTally
    x: float
    y: float
    radius: float


@dataclass
class Plot:
    width: int
    height: int
    circles: list[Circle]
    labels: dict[str, tuple[int, list[Label]]]
    """For each kind of screen, the size of the letters and the names that fit."""
    landmarks: list[tuple[float, float]]
    meridians: list[tuple[float, str]]
    parallels: list[tuple[float, str]]
    scale_km: float
    scale_length: float


def build_plot(
    places: Sequence[PlaceTally], landmarks: Iterable[tuple[float, float]]
) -> Plot | None:
    """`places` come busiest first. `landmarks` are other towns, which hint at the land's shape."""
    located = [
        (place, place.latitude, place.longitude)
        for place in places
        if place.latitude is not None and place.longitude is not None
    ][:MAX_CIRCLES]
    if not located:
        return None
    middle_north, span_north = _extent([north for _, north, _ in located])
    middle_east, span_east = _extent([east for _, _, east in located])
    squeeze = max(math.cos(math.radians(middle_north)), 0.1)
    zoom = min(
        (WIDTH - 2 * _MARGIN) / (span_east * squeeze), (MAX_HEIGHT - 2 * _MARGIN) / span_north
    )
    height = max(round(span_north * zoom + 2 * _MARGIN), MIN_HEIGHT)

    def x(east: float) -> float:
        return round(WIDTH / 2 + (east - middle_east) * squeeze * zoom, 1)

    def y(north: float) -> float:
        return round(height / 2 - (north - middle_north) * zoom, 1)

    most = located[0][0].messages
    circles = [
        Circle(place, x(east), y(north), _radius(place.messages / most))
        for place, north, east in located
    ]
    spots = [Spot(circle.place.name, circle.x, circle.y, circle.radius) for circle in circles]
    dots = {(round(x(east)), round(y(north))) for north, east in landmarks}
    visible = sorted(dot for dot in dots if 0 < dot[0] < WIDTH and 0 < dot[1] < height)
    step = _round_number(WIDTH / squeeze / zoom / 3)
    scale_km = _round_number(WIDTH / 4 / zoom * _KM_IN_A_DEGREE)
    return Plot(
        WIDTH,
        height,
        circles,
        {
            screen: (size, place_labels(spots, size, WIDTH, height))
            for screen, size in LABEL_SIZES.items()
        },
        list(visible[:: len(visible) // MAX_LANDMARKS + 1]),
        [(x(at), text) for at, text in _ticks(middle_east, WIDTH / squeeze / zoom, step, "EW")],
        [(y(at), text) for at, text in _ticks(middle_north, height / zoom, step, "NS")],
        scale_km,
        round(scale_km / _KM_IN_A_DEGREE * zoom, 1),
    )


def _extent(degrees: Sequence[float]) -> tuple[float, float]:
    return (max(degrees) + min(degrees)) / 2, max(max(degrees) - min(degrees), _MIN_SPAN_DEGREES)


def _radius(share: float) -> float:
    return round(max(_MAX_RADIUS * math.sqrt(share), _MIN_RADIUS), 1)


def _round_number(limit: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is within `limit`."""
    power = 10 ** math.floor(math.log10(limit))
    return max(digit * power for digit in (1, 2, 5) if digit == 1 or digit * power <= limit)


def _ticks(middle: float, span: float, step: float, sides: str) -> list[tuple[float, str]]:
    reach = 0.42 * span
    numbers = range(math.ceil((middle - reach) / step), math.floor((middle + reach) / step) + 1)
    return [(at, f"{abs(at):g}°{sides[at < 0]}") for at in (number * step for number in numbers)]
