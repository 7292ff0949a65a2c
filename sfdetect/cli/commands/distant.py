"""`sfdetect distant`."""

from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_PATH, SCHEDULER


@click.command("distant")
@click.option(
    "--corpus",
    type=EXISTING_PATH,
    help="English text, in any format that predict reads. The project remembers it. "
    "Default: the labelled English corpus, with its labels hidden.",
)
@click.option("--text-column", metavar="NAME", help="The corpus's column that holds the text.")
@SCHEDULER
@click.pass_obj
def command(
    folder: Path, corpus: Path | None, text_column: str | None, scheduler: str | None
) -> None:
    """Label English sentences by keyword, to make source E.

    Writes sources/E.csv, and prints how many sentences each type has.

    \b
    Example:
      sfdetect distant --corpus news.txt
    """
    from sfdetect.keywords.distant import SOURCE_E, count_types
    from sfdetect.keywords.stages import distant

    source = distant(folder, corpus=corpus, text_column=text_column, scheduler=scheduler)
    total, counts = count_types(source)
    click.echo(f"{SOURCE_E}: {total:,} sentences")
    for name, count in counts.most_common():
        click.echo(f"{count:>11,}  {name}")
