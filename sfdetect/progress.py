"""Progress bars for long work. They stay off unless the command line turns them on."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

_shown = False


def show_progress(shown: bool) -> None:
    global _shown
    _shown = shown


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Yield `items`, with a bar on standard error while they last."""
    if not _shown:
        return items
    from rich.console import Console
    from rich.progress import track as rich_track

    return rich_track(items, description, total, console=Console(stderr=True), transient=True)
