"""`sfdetect review`."""

import logging
from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE, OUTPUT_FILE, SEED, comma_separated
from sfdetect.cli.summaries import describe_sheet

logger = logging.getLogger(__name__)


@click.group("review")
def command() -> None:
    """Have a speaker check messages, which improves the model and measures it.

    \b
    Examples:
      sfdetect review export -n 650 -o review.xlsx
      sfdetect review import review.xlsx
    """


@command.command()
@click.option("-n", type=click.IntRange(1), default=200, show_default=True, help="How many.")
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    required=True,
    help=".xlsx, .csv or .tsv for a sheet; .json for Label Studio.",
)
@click.option(
    "--strategy",
    type=click.Choice(["informative", "random"]),
    default="informative",
    show_default=True,
)
@SEED
@click.pass_obj
def export(folder: Path, n: int, output: Path, strategy: str, seed: int) -> None:
    """Write the messages that teach the model most, for a speaker to check.

    \b
    Examples:
      sfdetect review export -n 650 -o review.xlsx
      sfdetect review export -o tasks.json
    """
    from sfdetect.pipeline.asking import export_review
    from sfdetect.project import Project

    questions = export_review(Project(folder), output, n, strategy=strategy, seed=seed)
    logger.info(f"Wrote {len(questions):,} messages to {output}. Treat it as confidential.")
    describe_sheet(output, "review")


@command.command("guide")
@click.pass_obj
def guide_(folder: Path) -> None:
    """Print the speaker's instructions, which every .xlsx sheet also holds.

    \b
    Example:
      sfdetect review guide > guide.txt
    """
    from sfdetect.project import Project
    from sfdetect.speaker.guide import MESSAGES, WORDS, guide

    sections = [
        "\n- ".join([f"{'##' if number else '#'} {title}\n", *paragraphs])
        for number, (title, *paragraphs) in enumerate(guide(Project(folder), WORDS, MESSAGES))
    ]
    click.echo("\n\n".join(sections))


@command.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--speaker", default="", metavar="NAME", help="Who answered, if there are several.")
@click.option(
    "--types",
    callback=comma_separated,
    metavar="A,B",
    help="The only types that were judged. Default: all.",
)
@click.option("--undo", is_flag=True, help="Remove the answers that this file gave.")
@click.pass_obj
def import_(
    folder: Path, file: Path, speaker: str, types: tuple[str, ...] | None, undo: bool
) -> None:
    """Read a filled sheet, a Label Studio export, or a table of id (or text) and types.

    \b
    Examples:
      sfdetect review import review.xlsx --speaker second
      sfdetect review import labelled.csv --types food,water,shelter
      sfdetect review import wrong.xlsx --undo
    """
    from sfdetect.project import Project
    from sfdetect.speaker.sheets import import_review, undo_review

    if undo:
        removed = undo_review(Project(folder), file, speaker)
        advice = (
            "Run `sfdetect train` to unlearn them."
            if removed
            else "Give the file and --speaker as they were imported."
        )
        logger.info(f"Answers removed: {removed:,}. {advice}")
        return
    recorded = import_review(Project(folder), file, speaker, types)
    logger.info(f"Answers: {recorded}.")
    if recorded.corrected and not speaker:
        logger.info("If these come from another person, name each one with --speaker.")
    if recorded.new or recorded.corrected:
        logger.info("Run `sfdetect train` to learn from them.")
