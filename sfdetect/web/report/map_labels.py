"""Where to write the places' names on the plot."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

MAX_LABELS = 16
_LETTER_WIDTH, _LINE_HEIGHT = 0.6, 1.25
"""As shares of the font's size."""
_GAPS = (2, 16, 32, 48)
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1))

_Box = tuple[float, float, float, float]
"""Its centre, then half its width and half its height."""


class Spot(NamedTuple):
    name: str
    x: float
    y: float
    radius: float


class Label(NamedTuple):
    spot: Spot
    x: float
    y: float
    pointer: tuple[float, float] | None
    """Where a line from the spot ends, if the name had to stand away."""


def place_labels(spots: Sequence[Spot], size: int, width: int, height: int) -> list[Label]:
    """Put each name in the first gap near its circle where it covers no other name or circle."""
    taken: list[_Box] = [(spot.x, spot.y, 0.7 * spot.radius, 0.7 * spot.radius) for spot in spots]
    taken.append((0, height, 0.4 * width, 26))  # The scale bar.
    written: list[_Box] = []
    labels = []
    for spot in spots[:MAX_LABELS]:
        half_width, half_height = len(spot.name) * size * _LETTER_WIDTH / 2, size * _LINE_HEIGHT / 2
        for gap, (right, below) in product(_GAPS, _SIDES):
            reach = (spot.radius + gap) / math.hypot(right, below)
            edge = round(spot.x + right * reach, 1), round(spot.y + below * reach, 1)
            x, y = edge[0] + right * half_width, edge[1] + below * half_height
            box = (x, y, half_width, half_height)
            inside = half_width < x < width - half_width and 20 < y < height - 20
            line = ((spot.x + edge[0]) / 2, (spot.y + edge[1]) / 2)
            line_box = (*line, abs(edge[0] - line[0]), abs(edge[1] - line[1]))
            if (
                inside
                and not any(_overlap(box, other) for other in taken)
                and not any(_overlap(line_box, other) for other in written)
            ):
                labels.append(
                    Label(spot, round(x, 1), round(y, 1), edge if gap > _GAPS[0] else None)
                )
                taken += [box, line_box]
                written.append(box)
                break
    return labels


def _overlap(first: _Box, second: _Box) -> bool:
    return all(
        abs(first[axis] - second[axis]) < first[axis + 2] + second[axis + 2] for axis in (0, 1)
    )
