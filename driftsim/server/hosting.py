"""What the local servers share: the socket, errors in one shape, and running."""

import socket
import sys

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
from driftsim.server.auth import error_response, is_loopback
from driftsim.server.sessions import Full, NotFound

_STATUSES = {NotFound: 404, Full: 429, ProviderError: 502, RunStopped: 502, InputError: 400, DriftsimError: 409}


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(DriftsimError)
    async def ours(request: Request, error: DriftsimError) -> JSONResponse:
        return error_response(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        problems = (f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}" for problem in error.errors()[:3])
        return error_response(400, f"{'; '.join(problems)}. The body must be JSON, sent as application/json")


def listening(host: str, port: int, token: str | None) -> socket.socket:
    if not token and not is_loopback(host):
        raise InputError(f"serving on {host} needs a token. Give --token, or set DRIFTSIM_TOKEN")
    try:
        bound = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    # Connections inherit this. Without it, each response waits 40 ms for an acknowledgement.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


def run_server(app: FastAPI, bound: socket.socket, announcement: str) -> None:
    """`{url}` in the announcement stands for the server's address."""
    host, port = bound.getsockname()[:2]
    print(
        announcement.replace("{url}", f"http://{f'[{host}]' if ':' in host else host}:{port}"),
        file=sys.stderr,
        flush=True,
    )
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=75)).run([bound])
