"""`sfdetect keywords`."""

from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE

_SHOWN = 5


@click.group("keywords")
def command() -> None:
    """Build and improve the keywords of each type.

    \b
    Example:
      sfdetect keywords build
    """


@command.command()
@click.option(
    "--vectors",
    type=EXISTING_FILE,
    help="English word2vec file, text or binary. Default: vectors derived from MiniLM.",
)
@click.pass_obj
def build(folder: Path, vectors: Path | None) -> None:
    """Mine, expand, filter and translate keywords.

    Writes keywords/english.tsv and keywords/target.tsv, which you may edit.

    \b
    Examples:
      sfdetect keywords build
      sfdetect keywords build --vectors GoogleNews-vectors-negative300.bin.gz
    """
    from sfdetect.keywords.build import load_keywords
    from sfdetect.keywords.options import trying
    from sfdetect.project import Project

    project = Project(folder)
    with trying(project, "keywords", vectors=vectors):
        type_names, english, target = load_keywords(project)
    width = max(map(len, ["type", *type_names]))
    click.echo(f"{'type':<{width}}  English  translated  for example")
    for name in type_names:
        in_english = sum(keyword.type == name for keyword in english)
        own = [keyword for keyword in target if keyword.type == name]
        examples = [
            f"{keyword.phrase} ({keyword.gloss})" if keyword.gloss else keyword.phrase
            for keyword in own
            if keyword.phrase != keyword.gloss
        ]
        line = f"{name:<{width}}  {in_english:7}  {len(own):10}  {', '.join(examples[:_SHOWN])}"
        click.echo(line.rstrip())
