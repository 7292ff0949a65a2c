"""Who may talk to the server, how much they may send, and what a browser may do with a reply."""

import logging
import re
import secrets
import traceback
from asyncio import CancelledError
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sfdetect.errors import InputError

logger = logging.getLogger(__name__)

BODY_BYTES = 16_000_000
TOKEN_VARIABLE = "SFDETECT_TOKEN"

_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,512}")
_TOO_LARGE = f"The request is over {BODY_BYTES:,} bytes. Send the texts in several requests."
_REPLY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        b"img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        b"require-trusted-types-for 'script'",
    ),
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


@dataclass(frozen=True)
class Access:
    token: str
    names: Collection[str] = ()
    """Host names that the server answers to, besides the address that a request arrives at."""

    def __post_init__(self) -> None:
        if not _TOKEN.fullmatch(self.token):
            raise InputError(
                f"{TOKEN_VARIABLE} needs 16 to 512 letters, digits or ._~+/=-. "
                "Set a longer one, or unset it to get a random token."
            )

    def check(self, request: Request) -> None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if not self._is_own(host_name(host), request.scope["server"][0]):
            raise HTTPException(
                403,
                "This server does not answer to that host name. Use the link that it printed, "
                "or start it with --allow-host NAME.",
            )
        # A speaker may follow the link from a chat or a mail. No other site's request gets in.
        follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        from_here = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        own_origins = (None, f"http://{host}", f"https://{host}")
        if headers.get("origin") not in own_origins or not (from_here or follows_link):
            raise HTTPException(403, "Requests from other sites are refused.")
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        # An address turns a plus into a space, which no token has.
        if not secrets.compare_digest(
            given.strip().replace(" ", "+").encode(), self.token.encode()
        ):
            raise HTTPException(
                401,
                "The token is missing or out of date. Open the whole link that `sfdetect serve` "
                "printed last. A program sends the header `Authorization: Bearer TOKEN`.",
                {"WWW-Authenticate": "Bearer"},
            )
        if int(headers.get("content-length", 0)) > BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)

    def _is_own(self, name: str, arrived_at: str) -> bool:
        """Another site can point its own name at this machine, so names are not taken on trust."""
        own = {arrived_at, *map(host_name, self.names)}
        if is_loopback(arrived_at):
            own.add("localhost")
        return bool(name) and name in own


class Guard:
    """Middleware that every request passes, whatever its path."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, received = Request(scope), 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_REPLY_HEADERS]
            await send(message)

        try:
            self._access.check(request)
            await self._app(scope, receive_within_limit, send_with_headers)
        except ClientDisconnect:
            pass
        except (Exception, CancelledError) as error:
            await _refusal(request, error)(scope, receive, send_with_headers)


def host_name(host: str) -> str:
    """A `Host` header without its port and brackets. Empty if it is malformed."""
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


def log_fault(error: BaseException) -> None:
    """Say where an error arose, but not what it says: that may quote a message."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logger.error("Unexpected %s. Please report it, with this:\n%s", type(error).__name__, stack)


def _refusal(request: Request, error: BaseException) -> Response:
    if isinstance(error, CancelledError):
        error = HTTPException(503, "The server is stopping. Send this again once it is back.")
    if not isinstance(error, HTTPException):
        log_fault(error)
        error = HTTPException(500, "The server met a fault. Its window shows where.")
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(error.detail, error.status_code, error.headers)
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
