"""The paper's figure: one system's confusion matrix minus another's."""

from pathlib import Path

import numpy as np

from sfdetect.fewshot.scoring import Evaluation
from sfdetect.files import replacing


def draw_confusion_difference(
    system: Evaluation, baseline: Evaluation, title: str, path: Path
) -> None:
    """A better system is positive on the diagonal and negative off it."""
    from matplotlib.figure import Figure

    difference = system.confusion() - baseline.confusion()
    # A dollar sign would otherwise start a formula.
    *names, title = (text.replace("$", r"\$") for text in (*system.types, title))
    reach = max(1, np.abs(difference).max())
    side = min(4.5 + 0.3 * len(names), 30)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(difference, cmap="RdBu", vmin=-reach, vmax=reach)
    for (row, column), count in np.ndenumerate(difference):
        if abs(count) >= reach / 10:
            colour = "white" if abs(count) > 0.6 * reach else "black"
            axes.text(column, row, f"{count:+}", ha="center", va="center", size=6, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=90, size=7)
    axes.set_yticks(range(len(names)), names, size=7)
    axes.set(title=title, xlabel="Predicted type", ylabel="True type")
    figure.colorbar(image, shrink=0.6, label="Difference in queries")
    with replacing(path) as partial:
        figure.savefig(partial, dpi=110)
