"""`sfdetect bootstrap`."""

from pathlib import Path

import click


@click.command("bootstrap")
@click.option(
    "-n", "--rounds", type=click.IntRange(0, 1000), help="The most rounds to run. At first, 10."
)
@click.pass_obj
def command(folder: Path, rounds: int | None) -> None:
    """Grow the target keywords on the unlabelled text, and make source T.

    Writes keywords/bootstrapped.tsv, from which you may delete wrong words, and sources/T.csv.

    \b
    Example:
      sfdetect bootstrap -n 10
    """
    from sfdetect.formats.tables import read_table
    from sfdetect.keywords.bootstrap import SOURCE_T, bootstrap_rounds
    from sfdetect.keywords.stages import bootstrap
    from sfdetect.project import Project

    project = Project(folder)
    source = bootstrap(project, rounds=rounds)
    start, *later = bootstrap_rounds(project)
    click.echo(f"Start: {len(start.keywords)} keywords label {start.coverage:.1%} of the texts")
    for grown in later:
        click.echo(
            f"Round {grown.number}: {len(grown.keywords)} new, {grown.coverage:.1%} labelled"
        )
        for name in dict.fromkeys(keyword.type for keyword in grown.keywords):
            phrases = [keyword.phrase for keyword in grown.keywords if keyword.type == name]
            click.echo(f"  {name}: {', '.join(phrases)}")
    click.echo(f"{SOURCE_T}: {len(read_table(source).rows)} sentences")
