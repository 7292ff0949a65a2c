"""`sfdetect run`."""

import sys
from pathlib import Path
from typing import Any

import click

from sfdetect.cli.options import EXISTING_PATH, FOLDER, LIGHT, MESSAGES, SEED, project_inputs
from sfdetect.cli.summaries import describe_results, describe_tagging


@click.command()
@click.argument("file", type=MESSAGES)
@project_inputs
@click.option("--text", "texts", type=EXISTING_PATH, multiple=True, help="More unlabelled text.")
@click.option("-o", "--output", "folder", type=FOLDER, required=True, help="The project to make.")
@LIGHT
@SEED
def command(
    file: Path, texts: tuple[Path, ...], folder: Path, light: bool | None, seed: int, **inputs: Any
) -> None:
    """Do the whole job on a file: init, train, predict and report.

    Run again with another FILE, it adds that to the project's text, and reports on FILE alone.

    \b
    Example:
      sfdetect run messages.xlsx --language ht --dictionary words.tsv --country HT -o quake
    """
    from sfdetect.pipeline.starting import keep_stream
    from sfdetect.whole_job import run, start_or_extend

    if str(file) == "-":
        file = keep_stream(folder, sys.stdin.buffer)
    project = start_or_extend(folder, [file, *texts], **inputs)
    describe_tagging(run(project, light=light, seed=seed))
    describe_results(project)
