"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from sfdetect.text.names import listed_names

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
MESSAGES = click.Path(exists=True, allow_dash=True, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def comma_separated(
    context: click.Context, parameter: click.Parameter, value: str | None
) -> tuple[str, ...] | None:
    """A callback that reads `a,b` as two names."""
    return None if value is None else listed_names(value)


Decorator = Callable[[Callable[..., None]], Callable[..., None]]

TEXT_COLUMN = click.option("--text-column", metavar="NAME", help="The column with the messages.")
ID_COLUMN = click.option("--id-column", metavar="NAME", help="The column with the ids.")
DAY_FIRST = click.option("--day-first/--month-first", default=None, help="How to read 01/02/2024.")
SCHEDULER = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the texts to this Dask cluster's machines."
)
SEED = click.option("--seed", type=click.IntRange(0), default=0, help="The random seed.")
LIGHT = click.option(
    "--light/--no-light",
    default=None,
    help="Use only the 90 MB English encoder, not the 1.9 GB multilingual one. Remembered.",
)
_PROJECT_INPUTS: tuple[Decorator, ...] = (
    click.option("--language", required=True, metavar="CODE", help="An ISO 639 code: ht, tir."),
    click.option(
        "--dictionary",
        "dictionaries",
        type=EXISTING_FILE,
        multiple=True,
        help="A bilingual dictionary; repeat for more. Default: download the GATITOS list.",
    ),
    TEXT_COLUMN,
    ID_COLUMN,
    DAY_FIRST,
    click.option("--english", type=EXISTING_FILE, help="Your own English texts and types."),
    click.option("--gazetteer", type=EXISTING_FILE, help="A GeoNames dump or an OCHA table."),
    click.option("--country", metavar="CODE", help="Find this country's places: HT, ET."),
)


def project_inputs(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `init` and `run` share."""
    for option in reversed(_PROJECT_INPUTS):
        command = option(command)
    return command
