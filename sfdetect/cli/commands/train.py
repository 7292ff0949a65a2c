"""`sfdetect train`."""

from pathlib import Path

import click

from sfdetect.cli.options import LIGHT, SEED, comma_separated
from sfdetect.cli.summaries import describe_model


@click.command()
@click.option(
    "--sources",
    callback=comma_separated,
    metavar="O,E,T,A,D",
    help="O: labelled English. E: English labelled by keyword. T: bootstrapped target sentences. "
    "A: a speaker's answers. D: the teachers' labels. Default: O,D,A, or O,E,T,A for paper.",
)
@click.option(
    "--preset", type=click.Choice(["default", "paper"]), default="default", show_default=True
)
@LIGHT
@SEED
@click.pass_obj
def command(
    folder: Path, sources: tuple[str, ...] | None, preset: str, light: bool | None, seed: int
) -> None:
    """Train the project's model.

    \b
    Examples:
      sfdetect train
      sfdetect train --preset paper --sources O,E,A
    """
    from sfdetect.pipeline.training import train
    from sfdetect.project import Project

    describe_model(train(Project(folder), sources=sources, preset=preset, light=light, seed=seed))
