"""Which types occur together in a document."""

from collections.abc import Collection, Mapping, Sequence
from itertools import permutations
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sfdetect.errors import OutputError, require_extra
from sfdetect.files import replacing

FIGURE_FORMATS = (".png", ".svg", ".pdf")

Combination = TypeVar("Combination", bound=Collection[str])


def cooccurrence(documents: Mapping[Combination, int], types: Sequence[str]) -> NDArray[np.float64]:
    """A row for each type: the shares of the types that it occurs with, and last of `none`.

    `documents` counts each combination of types. A row sums to 1 unless its type never occurs.
    """
    index_of = {name: index for index, name in enumerate(types)}
    table = np.zeros((len(types), len(types) + 1))
    for combination, count in documents.items():
        present = {index_of[name] for name in combination if name in index_of}
        if len(present) == 1:
            table[present.pop(), -1] += count
        for pair in permutations(present, 2):
            table[pair] += count
    return table / np.maximum(table.sum(axis=1, keepdims=True), 1)


def write_figure(
    path: Path, panels: Mapping[str, NDArray[np.float64]], types: Sequence[str]
) -> None:
    """Draw `cooccurrence` tables side by side, each under its title."""
    if path.suffix.lower() not in FIGURE_FORMATS:
        raise OutputError(f"End the figure's name with one of: {', '.join(FIGURE_FORMATS)}.")
    if not types:
        raise OutputError("There is no figure to draw, because no document has a type.")
    require_extra("figures", "matplotlib")
    from matplotlib.figure import Figure

    side = 2 + 0.36 * len(types)
    figure = Figure(figsize=(side * len(panels), side), layout="constrained")
    [row_of_axes] = figure.subplots(1, len(panels), squeeze=False)
    for axes, (title, shares) in zip(row_of_axes, panels.items(), strict=True):
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_title(title)
        axes.set_xlabel("occurs with (% of the row)")
        columns = [*types, "none"]
        axes.set_xticks(range(len(columns)), columns, rotation=45, ha="right", parse_math=False)
        axes.set_yticks(range(len(types)), types, parse_math=False)
        for row, column in np.argwhere(shares >= 0.005):
            share = shares[row, column]
            colour = "white" if share > 0.55 else "black"
            axes.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=colour)
    with replacing(path) as partial:
        figure.savefig(partial, dpi=150)
