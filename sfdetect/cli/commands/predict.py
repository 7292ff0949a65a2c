"""`sfdetect predict`."""

import atexit
import gc
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import click

from sfdetect.cli.options import DAY_FIRST, ID_COLUMN, MESSAGES, OUTPUT_FILE, SCHEDULER, TEXT_COLUMN
from sfdetect.cli.summaries import describe_tagging

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


@click.command()
@click.argument("file", type=MESSAGES, required=False)
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    help=".xlsx, .csv, .tsv, .jsonl, .parquet, .json (LoReHLT), .geojson or .hxl.csv. "
    "Default: JSON Lines on standard output.",
)
@click.option(
    "--model",
    type=click.Choice(["cascade", "cnn", "keywords"]),
    help="Default: the most accurate that the project has.",
)
@click.option(
    "--aggregate",
    type=click.Choice(["threshold", "top-k", "mean", "tuned"]),
    help="How scores become types. Default: the preset's way.",
)
@click.option(
    "--file-mean", is_flag=True, help="Compare with FILE's mean scores, as the paper does."
)
@click.option("--compact", is_flag=True, help="Write only ids and types.")
@click.option("--new", "only_new", is_flag=True, help="Leave out messages tagged before.")
@TEXT_COLUMN
@ID_COLUMN
@DAY_FIRST
@SCHEDULER
@click.pass_obj
def command(
    folder: Path,
    file: Path | None,
    output: Path | None,
    model: str | None,
    aggregate: str | None,
    file_mean: bool,
    compact: bool,
    only_new: bool,
    text_column: str | None,
    id_column: str | None,
    day_first: bool | None,
    scheduler: str | None,
) -> None:
    """Say which situations each message reports.

    FILE may be a folder, or - for standard input. Without it, the project's --eval, or else its
    first text file, is tagged and the result is kept for `score` and `report`.

    \b
    Examples:
      sfdetect predict today.xlsx --new -o tagged.xlsx
      sfdetect predict --model keywords
    """
    # Tagging makes millions of objects and no cycles, and at exit there is nothing to gain.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)

    from sfdetect.pipeline import tagging
    from sfdetect.pipeline.method import Method
    from sfdetect.pipeline.own_predictions import tag_own_messages
    from sfdetect.project import Project
    from sfdetect.project.layout import PREDICTIONS

    method = Method(model, aggregate, file_mean)
    if not any((file, output, compact, only_new, text_column, id_column, day_first is not None)):
        project = Project(folder)
        describe_tagging(tag_own_messages(project, method, scheduler))
        click.echo(f"Wrote {project.path(PREDICTIONS)}.", err=True)
        if not sys.stdout.isatty():
            with project.path(PREDICTIONS).open("rb") as rows:
                shutil.copyfileobj(rows, sys.stdout.buffer)
        return
    messages = tagging.messages_for(folder, file)
    if text_column:
        messages = replace(messages, text_column=text_column, strict=True)
    if id_column:
        messages = replace(messages, id_column=id_column)
    if day_first is not None:
        messages = replace(messages, day_first=day_first)
    describe_tagging(
        tagging.tag_file(
            folder,
            messages,
            output,
            method,
            compact=compact,
            only_new=only_new,
            scheduler=scheduler,
        )
    )
