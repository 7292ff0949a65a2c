"""`sfdetect init`."""

from pathlib import Path
from typing import Any

import click

from sfdetect.cli.hints import with_folder
from sfdetect.cli.options import EXISTING_PATH, FOLDER, project_inputs


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@project_inputs
@click.option(
    "--text",
    "texts",
    type=EXISTING_PATH,
    multiple=True,
    required=True,
    help="Unlabelled text in the language; repeat for more.",
)
@click.option("--eval", type=EXISTING_PATH, help="The texts that `predict` tags by default.")
@click.option("--reference", type=EXISTING_PATH, help="Their right types, for `score`.")
def command(folder: Path, **inputs: Any) -> None:
    """Check a dictionary and some text, and start a project.

    \b
    Example:
      sfdetect init quake --language ht --dictionary words.tsv --text messages.csv
    """
    from sfdetect.pipeline.starting import init

    init(folder, **inputs)
    click.echo(with_folder("Next: `sfdetect train`", folder), err=True)
