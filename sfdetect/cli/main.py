"""The `sfdetect` command."""

import difflib
import errno
import importlib
import io
import logging
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click

from sfdetect import __version__
from sfdetect.cli import commands
from sfdetect.cli.hints import with_folder
from sfdetect.errors import SfdetectError
from sfdetect.progress import show_progress


class _Commands(click.Group):
    """Loads only the command that is asked for, and turns expected errors into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "-C" in args[:-1]:  # People also put it after the command.
            at = args.index("-C")
            args = [*args[at : at + 2], *args[:at], *args[at + 2 :]]
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple:
        names = self.list_commands(ctx)
        if args[0] not in names and (close := difflib.get_close_matches(args[0], names, 1)):
            ctx.fail(f"No such command '{args[0]}'. Did you mean '{close[0]}'?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SfdetectError as error:
            raise click.ClickException(with_folder(str(error), ctx.params["folder"])) from error
        except KeyboardInterrupt:
            click.echo("\nStopped. Run the same command to carry on; no file is harmed.", err=True)
            ctx.exit(1)
        except BrokenPipeError:
            raise
        except OSError as error:
            full = error.errno == errno.ENOSPC
            remedy = "Free some disk space" if full else "Check the path and its permissions"
            raise click.ClickException(f"{error}. {remedy}, then run this again.") from error


class _StandardError(logging.Handler):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + with_folder(record.getMessage(), self._folder), err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="The project's folder. Default: the current one.",
)
@click.option("-q", "--quiet", is_flag=True, help="Show only results, warnings and errors.")
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context, folder: Path, quiet: bool) -> None:
    """Find needs and incidents in messages written in a language with no labelled data.

    \b
    Examples:
      sfdetect demo
      sfdetect run messages.xlsx --language ht --dictionary words.tsv -o quake
    """
    context.obj = folder
    # Windows would otherwise write pipes in a code page that lacks most scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("sfdetect")
    logger.handlers = [_StandardError(folder)]
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    show_progress(sys.stderr.isatty() and not quiet)
