"""`sfdetect types`."""

import logging
from pathlib import Path

import click

from sfdetect.cli.options import EXISTING_FILE, TEXT_COLUMN

logger = logging.getLogger(__name__)


@click.group("types")
def command() -> None:
    """Add a type of your own from about five messages.

    \b
    Examples:
      sfdetect types add clothing --examples clothing.txt
      sfdetect types list
    """


@command.command()
@click.argument("name")
@click.option(
    "--examples",
    type=EXISTING_FILE,
    required=True,
    help="About five messages, in the project's language or in English.",
)
@click.option("--description", default="", metavar="TEXT", help="A few words on what it covers.")
@TEXT_COLUMN
@click.option("--replace", is_flag=True, help="Replace an added type of this name.")
@click.pass_obj
def add(
    folder: Path,
    name: str,
    examples: Path,
    description: str,
    text_column: str | None,
    replace: bool,
) -> None:
    """Learn a type. The other types' results do not change.

    NAME guides the search, so use a plain English word. In an example, you may put the telling
    word in square brackets: Nou bezwen [rad].

    \b
    Examples:
      sfdetect types add clothing --examples clothing.txt
      sfdetect types add cash --examples cash.xlsx --description "money, transfers, banks"
    """
    from sfdetect.fewshot.new_types import add_type
    from sfdetect.pipeline.current import ensure_model
    from sfdetect.project import Project
    from sfdetect.project.type_definitions import read_examples

    project = Project(folder)
    texts = read_examples(examples, text_column)
    ensure_model(project)
    name = add_type(project, name, texts, description, overwrite=replace)
    logger.info(f"Added {name}. Run `sfdetect predict`, and read some of the messages that get it.")


@command.command("list")
@click.pass_obj
def list_(folder: Path) -> None:
    """Show every type that the project knows.

    \b
    Example:
      sfdetect types list
    """
    from sfdetect.fewshot.new_types import list_types
    from sfdetect.project import Project

    listed = list_types(Project(folder))
    width = max(len(one.name) for one in listed)
    for name, examples, description in listed:
        origin = "corpus" if examples is None else f"{examples} examples"
        click.echo(f"{name:{width}}  {origin:12}  {' '.join(description.split())}".rstrip())


@command.command()
@click.argument("name")
@click.pass_obj
def remove(folder: Path, name: str) -> None:
    """Forget an added type and its examples.

    \b
    Example:
      sfdetect types remove clothing
    """
    from sfdetect.fewshot.new_types import remove_type
    from sfdetect.project import Project

    remove_type(Project(folder), name)
    logger.info(f"Removed {name}.")
