"""What a request must satisfy before a local server reads it: a token or a loopback host, and a size."""

import ipaddress
import secrets
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2**20


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def error_response(status: int, message: str) -> JSONResponse:
    """In OpenAI's shape, so that its clients show the message."""
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return JSONResponse({"error": {"message": message.encode(errors="replace").decode(), "type": kind}}, status)


def _names_this_machine(address: str) -> bool:
    try:
        return is_loopback(urlsplit(address).hostname)
    except ValueError:
        return False


class RequestCheck:
    def __init__(self, app: ASGIApp, token: str | None, is_open: Callable[[str], bool]) -> None:
        """`is_open` says which paths need no token."""
        self._app, self._token, self._is_open = app, token, is_open

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if self._token:
            right = secrets.compare_digest(
                headers.get("authorization", "").encode("latin-1"), f"Bearer {self._token}".encode()
            )
            needed = not self._is_open(scope["path"])
            return error_response(401, "send the server's token as the API key") if needed and not right else None
        # Without a token, a web page in the user's browser must not be able to reach us.
        if not all(map(_names_this_machine, (f"//{headers.get('host')}", headers.get("origin", "//localhost")))):
            return error_response(403, "without a token, this server answers only at a loopback address")
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        refusal, body, more = self._refusal(scope), bytearray(), True
        while more and not refusal:
            part = await receive()
            body += part.get("body", b"")
            more = part.get("more_body", False)
            if len(body) > MAX_BODY_BYTES:
                refusal = error_response(413, f"the body is over the limit of {MAX_BODY_BYTES // 2**20} MB")
        waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return waiting.pop() if waiting else await receive()

        return await (refusal or self._app)(scope, replay, send)
