"""`sfdetect serve`."""

import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import click

from sfdetect.errors import require_extra

logger = logging.getLogger(__name__)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="0.0.0.0 lets in a phone on the same network. The traffic is not encrypted.",
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="Also answer to this host name, as behind a proxy. Repeat for more.",
)
@click.option(
    "--model",
    type=click.Choice(["cascade", "cnn", "keywords"]),
    help="For /predict. Default: the most accurate that the project has.",
)
@click.pass_obj
def command(folder: Path, port: int, host: str, names: tuple[str, ...], model: str | None) -> None:
    """Serve the speaker's review page, and POST /predict for other programs.

    Every request needs the token in the link that this prints. Set SFDETECT_TOKEN to keep the
    same one across restarts. An exported model is served without the review page.

    \b
    Examples:
      sfdetect serve
      sfdetect serve --host 0.0.0.0
      sfdetect -C exported serve --port 9000
    """
    require_extra("serve", "fastapi", "uvicorn", "psutil", "segno")
    import segno

    from sfdetect.web.guards import TOKEN_VARIABLE
    from sfdetect.web.server import Server

    token = os.environ.get(TOKEN_VARIABLE) or None
    logger.info("Loading the model.")
    with Server(folder, model=model, host=host, port=port, token=token, names=names) as server:
        links = server.links()
        if not server.is_private:
            logger.warning(
                "Other machines can connect, and the traffic is not encrypted. Whoever has the "
                "link, or can listen on this network, can read messages and change answers. "
                "Use a network of your own, such as a phone's hotspot with a password."
            )
            if sys.stderr.isatty():
                segno.make_qr(links[0]).terminal(sys.stderr, compact=True)
        page = "review page" if server.review else "description of POST /predict"
        logger.info("Open this link for the %s. Ctrl+C stops the server.", page)
        click.echo("\n".join(links))
        # A service manager's stop then also ends any retraining, as Ctrl+C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run()
