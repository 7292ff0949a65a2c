"""`sfdetect embed`."""

from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE


@click.command("embed")
@click.option(
    "--start",
    type=click.Choice(["english", "random"]),
    help="Start from English vectors carried through the dictionary (at first, the default), "
    "or at random, as XlingualEmb does.",
)
@click.option("--seed", type=click.IntRange(0, 2**32), help="Seed of the random numbers.")
@click.option(
    "--aligned",
    type=EXISTING_FILE,
    nargs=2,
    metavar="ENGLISH TARGET",
    help="Train nothing: take two word2vec files that share one space. --start undoes this.",
)
@click.option("--check/--no-check", default=True, help="Measure retrieval in a second run.")
@click.pass_obj
def command(
    folder: Path,
    start: str | None,
    seed: int | None,
    aligned: tuple[Path, Path] | None,
    check: bool,
) -> None:
    """Train cross-lingual word embeddings.

    Writes embeddings/xlingual.vec. The check trains again without some dictionary entries, and
    says how often those words end up beside their translations.

    \b
    Examples:
      sfdetect embed
      sfdetect embed --start random
      sfdetect embed --aligned english.vec creole.vec
    """
    from sfdetect.keywords.embeddings import (
        EMBEDDINGS,
        aligned_files,
        check_alignment,
    )
    from sfdetect.keywords.stages import embed
    from sfdetect.project import Project

    project = Project(folder)
    embed(project, start=start, seed=seed, aligned=aligned)
    click.echo(f"{EMBEDDINGS} is up to date. `train --preset paper` uses it.")
    if not check or aligned_files(project):
        return
    found = check_alignment(project)
    if found.withheld:
        click.echo(
            f"Of {found.withheld} withheld words, {found.top_1:.1%} have a translation as the "
            f"nearest of {found.candidates:,} English words, and {found.top_5:.1%} among the "
            "nearest five."
        )
    else:
        click.echo("Too few dictionary words are common in the text to measure retrieval.")
