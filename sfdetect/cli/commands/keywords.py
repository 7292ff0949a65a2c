"""`sfdetect keywords`."""

import logging
from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE, OUTPUT_FILE
from sfdetect.cli.summaries import describe_sheet

logger = logging.getLogger(__name__)

_SHOWN = 5


@click.group("keywords")
def command() -> None:
    """Build and improve the keywords of each type.

    \b
    Examples:
      sfdetect keywords build
      sfdetect keywords ask -o words.xlsx
    """


@command.command()
@click.option(
    "--vectors",
    type=EXISTING_FILE,
    help="An English word2vec file, text or binary, to choose the keywords with. Default: "
    "vectors from MiniLM. To train on your own vectors, see `embed --aligned`.",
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
    from sfdetect.keywords.stages import build_keywords
    from sfdetect.project import Project

    project = Project(folder)
    build_keywords(project, vectors=vectors)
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


@command.command()
@click.option("-n", type=click.IntRange(1), default=360, show_default=True, help="How many rows.")
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help=".xlsx, .csv or .tsv.")
@click.pass_obj
def ask(folder: Path, n: int, output: Path) -> None:
    """Write a sheet of the words that most need a speaker.

    \b
    Example:
      sfdetect keywords ask -n 360 -o words.xlsx
    """
    from sfdetect.pipeline.asking import export_words
    from sfdetect.project import Project

    tasks = [question.task for question in export_words(Project(folder), output, n)]
    counts = [f"{tasks.count(task):,} to {task}" for task in ("translate", "explain", "check")]
    logger.info(f"Wrote {output}: {', '.join(counts)}.")
    describe_sheet(output, "keywords")


@command.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--undo", is_flag=True, help="Remove the answers that this file gave.")
@click.pass_obj
def import_(folder: Path, file: Path, undo: bool) -> None:
    """Read a filled word sheet, or any table of English and target words.

    The speaker's words outrank the dictionary's, and are kept in speaker/words.tsv.

    \b
    Examples:
      sfdetect keywords import words.xlsx
      sfdetect keywords import wrong.xlsx --undo
    """
    from sfdetect.project import Project
    from sfdetect.speaker.word_sheets import import_words, undo_words

    if undo:
        logger.info(f"Word pairs removed: {undo_words(Project(folder), file):,}.")
        return
    recorded = import_words(Project(folder), file)
    logger.info(f"Word pairs: {recorded}.")
    if recorded.new or recorded.corrected:
        logger.info("The next `sfdetect train` or `sfdetect predict` uses them.")
