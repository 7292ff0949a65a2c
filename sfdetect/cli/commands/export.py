"""`sfdetect export`."""

from pathlib import Path

import click

from sfdetect.cli.options import FOLDER


@click.command()
@click.argument("destination", metavar="DIR", type=FOLDER)
@click.pass_obj
def command(folder: Path, destination: Path) -> None:
    """Write the CNN to a folder that works offline and holds no message.

    \b
    Example:
      sfdetect export creole-model
      sfdetect -C creole-model predict messages.csv -o tagged.csv
    """
    from sfdetect.pipeline.exporting import export
    from sfdetect.project import Project

    export(Project(folder), destination)
    click.echo(f"Wrote {destination}.", err=True)
