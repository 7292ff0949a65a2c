"""`sfdetect score`."""

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sfdetect.cli.options import EXISTING_FILE, EXISTING_PATH, OUTPUT_FILE, comma_separated

if TYPE_CHECKING:
    from sfdetect.evaluation.scores import Difference, Measure, Scores


@click.command()
@click.argument("predictions", type=EXISTING_FILE, required=False)
@click.argument("reference", type=EXISTING_PATH, required=False)
@click.option("--types", callback=comma_separated, metavar="A,B", help="Score only these types.")
@click.option("--against", type=EXISTING_FILE, help="Another system's predictions, to compare.")
@click.option(
    "--weight-misses",
    is_flag=True,
    help="In the occurrence-weighted score, count a miss once for each annotator's vote.",
)
@click.option("--figure", type=OUTPUT_FILE, help="Draw which types co-occur (.png, .svg, .pdf).")
@click.option(
    "--resamples",
    type=click.IntRange(100, 100_000),
    default=1000,
    show_default=True,
    help="For the intervals and the paired test.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="For the resampling.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with scores from 0 to 1.")
@click.pass_obj
def command(
    folder: Path,
    predictions: Path | None,
    reference: Path | None,
    types: tuple[str, ...] | None,
    against: Path | None,
    weight_misses: bool,
    figure: Path | None,
    resamples: int,
    seed: int,
    as_json: bool,
) -> None:
    """Score predictions against a reference.

    Without files, it tags the project's --eval and scores that against its --reference.

    \b
    Examples:
      sfdetect score --types food,water,shelter
      sfdetect score tagged.jsonl reference.csv --against keywords.jsonl
    """
    from sfdetect.evaluation import files

    if predictions is None or reference is None:
        from sfdetect.pipeline.own_predictions import ensure_eval_predictions, reference_file
        from sfdetect.project import Project

        reference = reference_file(project := Project(folder))
        predictions = predictions or ensure_eval_predictions(project)
    scores, differences = files.score_files(
        predictions,
        reference,
        types,
        against=against,
        figure=figure,
        weight_misses=weight_misses,
        resamples=resamples,
        seed=seed,
    )
    if as_json:
        result = dataclasses.asdict(scores)
        if differences:
            result["against"] = {name: vars(value) for name, value in differences.items()}
        click.echo(json.dumps(result, indent=2, ensure_ascii=False))
        return
    _print_scores(scores)
    if differences:
        _print_differences(differences)
    click.echo(f"\n{scores.signature}")


def _print_scores(scores: "Scores") -> None:
    def cells(measure: "Measure") -> list[str]:
        values = (measure.precision, measure.recall, measure.f1)
        bounds = _span(measure.intervals["f1"], ".1f") if measure.intervals else ""
        return [*(f"{100 * value:.1f}" for value in values), bounds]

    _print_table(
        ["", "precision", "recall", "F1", "95% interval", "true", "predicted"],
        ["occurrence-weighted", *cells(scores.occurrence_weighted)],
        ["micro", *cells(scores.micro)],
        ["macro", *cells(scores.macro)],
        [],
        *(
            [name, *cells(measure), f"{measure.support:,}", f"{measure.predicted:,}"]
            for name, measure in scores.by_type.items()
        ),
    )


def _print_differences(differences: "dict[str, Difference]") -> None:
    click.echo()
    _print_table(
        ["paired test", "F1", "other's F1", "difference", "95% interval", "p"],
        *(
            [
                name.replace("_", "-"),
                f"{100 * test.f1:.1f}",
                f"{100 * test.other_f1:.1f}",
                f"{100 * test.difference:+.1f}",
                _span(test.interval, "+.1f"),
                f"{test.p_value:.3g}",
            ]
            for name, test in differences.items()
        ),
    )


def _span(bounds: tuple[float, float], form: str) -> str:
    return " to ".join(format(100 * bound, form) for bound in bounds)


def _print_table(*rows: list[str]) -> None:
    columns = range(len(rows[0]))
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in columns]
    for row in rows:
        cells = (
            cell.rjust(widths[column]) if column else cell.ljust(widths[0])
            for column, cell in enumerate(row)
        )
        click.echo("  ".join(cells))
