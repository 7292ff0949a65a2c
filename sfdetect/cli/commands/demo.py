"""`sfdetect demo`."""

from pathlib import Path

import click

from sfdetect.cli.options import FOLDER
from sfdetect.cli.summaries import describe_results, describe_tagging


@click.command()
@click.option(
    "-o",
    "--output",
    "folder",
    type=FOLDER,
    default="sfdetect-demo",
    show_default=True,
    help="The project to make.",
)
def command(folder: Path) -> None:
    """Do the whole job on invented Haitian Creole messages.

    It leaves a project in which every command can be tried.

    \b
    Example:
      sfdetect demo
      sfdetect -C sfdetect-demo score
    """
    from sfdetect.whole_job import run, start_demo

    project = start_demo(folder)
    describe_tagging(run(project, light=True))
    describe_results(project)
    click.echo(
        "These messages are invented, so a score on them is no evidence of quality.", err=True
    )
