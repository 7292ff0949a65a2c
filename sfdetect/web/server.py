"""Listening on a port, and the links that reach it."""

import errno
import secrets
import socket
import threading
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlencode

import psutil
import uvicorn

from sfdetect.errors import InputError
from sfdetect.files import PathLike, as_path
from sfdetect.project import project_at
from sfdetect.web.app import create_app
from sfdetect.web.guards import Access, is_loopback
from sfdetect.web.live_model import LiveModel
from sfdetect.web.review.session import Review

_STOP_SECONDS = 5


class Server:
    """Serves a project, or an exported model. Once made, it holds its port and its model."""

    def __init__(
        self,
        folder: PathLike,
        *,
        model: str | None = None,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        names: Sequence[str] = (),
    ) -> None:
        self.access = Access(secrets.token_hex(16) if token is None else token, (host, *names))
        project = project_at(folder := as_path(folder))
        self._socket = _listen(host, port)
        self.address, self.port = self._socket.getsockname()[:2]
        try:
            live = LiveModel(folder, model)
            self.review = Review(project) if project else None
        except BaseException:
            self._socket.close()
            raise
        config = uvicorn.Config(
            create_app(live, self.review, self.access),
            # An access log would hold the token.
            access_log=False,
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self.run, daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.review:
            self.review.close()
        self._uvicorn.should_exit = True
        if self._thread.is_alive():
            self._thread.join()
        self._socket.close()

    @property
    def is_private(self) -> bool:
        """Whether only this machine can connect."""
        return is_loopback(self.address)

    def links(self) -> list[str]:
        query = urlencode({"token": self.access.token})
        hosts = [f"[{one}]" if ":" in one else one for one in reachable_at(self.address)]
        return [f"http://{host}:{self.port}/?{query}" for host in hosts]

    def run(self) -> None:
        """Answer until interrupted."""
        self._uvicorn.run([self._socket])

    def start(self) -> Self:
        """Answer in the background, until the `with` block ends."""
        self._thread.start()
        return self


def reachable_at(address: str) -> list[str]:
    """`address` itself or, for 0.0.0.0 and ::, this machine's addresses with loopback last."""
    if not ip_address(address).is_unspecified:
        return [address]
    states = psutil.net_if_stats()
    own = [
        entry.address
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == _family(address) and interface in states and states[interface].isup
    ]
    return sorted((one for one in own if not ip_address(one).is_link_local), key=is_loopback)


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():  # An unset shell variable must not open the server to the network.
        raise InputError("--host is empty. Name an address, or leave --host out.")
    try:
        listener = socket.create_server((host, port), family=_family(host))
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(
                f"Port {port} is in use or reserved. Choose another with --port, "
                "or let the system choose with --port 0."
            ) from error
        raise InputError(
            f"{host} is not an address of this machine. Leave out --host, or use --host 0.0.0.0."
        ) from error
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
