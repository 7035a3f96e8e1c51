"""`driftsim serve`: dialogues over HTTP."""

import socket
import sys
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Field

from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
from driftsim.integrations._chat_completions import chat_routes
from driftsim.integrations._desk import Desk, Finished, Full, NotFound, Returned, Said, Started
from driftsim.integrations._door import Door, error_response, is_loopback
from driftsim.simulator.user import First

_STATUSES = {NotFound: 404, Full: 429, ProviderError: 502, RunStopped: 502, InputError: 400, DriftsimError: 409}
_PAGES = ("/docs", "/openapi.json", "/static-offline-docs/")


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid")

    case: str | None = Field(default=None, description="A case's id. By default, the next one.")
    persona: str | None = None
    seed: int | None = None
    trial: int = Field(default=0, ge=0, lt=2**31)
    first: First = "user"
    agent: str = Field(default="custom", max_length=200, description="The name to record in the episode.")


class Say(BaseModel):
    text: str


class ToolCall(BaseModel):
    name: str
    arguments: dict[str, Any] | str = {}


def _add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(DriftsimError)
    async def ours(request: Request, error: DriftsimError) -> JSONResponse:
        return error_response(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        problems = (f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}" for problem in error.errors()[:3])
        return error_response(400, f"{'; '.join(problems)}. The body must be JSON, sent as application/json")


def create_app(desk: Desk, token: str | None) -> FastAPI:
    # The door checks the token. This only gives the page a place to enter it.
    app = FastAPIOffline(
        title="driftsim", redoc_url=None, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else []
    )
    app.add_middleware(Door, token=token, open_paths=_PAGES)
    _add_error_handlers(app)
    app.include_router(chat_routes(desk))

    @app.post("/v1/dialogues", tags=["Dialogues"])
    async def start(given: Start | None = None) -> Started:
        return desk.start(**(given or Start()).model_dump())

    @app.post("/v1/dialogues/{dialogue}/call", tags=["Dialogues"])
    async def call(dialogue: str, given: ToolCall) -> Returned:
        """Call a tool, `ask_user` included. A bad call's result is an error for the agent to read."""
        return await desk.call(dialogue, given.name, given.arguments)

    @app.post("/v1/dialogues/{dialogue}/say", tags=["Dialogues"])
    async def say(dialogue: str, given: Say) -> Said:
        """Say something to the user: a question, or the final answer."""
        return await desk.say(dialogue, given.text)

    @app.post("/v1/dialogues/{dialogue}/finish", tags=["Dialogues"])
    async def finish(dialogue: str) -> Finished:
        """Grade the dialogue, close it, and show what was hidden."""
        return await desk.finish(dialogue)

    @app.delete("/v1/dialogues/{dialogue}", status_code=204, tags=["Dialogues"])
    async def abandon(dialogue: str) -> None:
        desk.abandon(dialogue)

    return app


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


def run_server(desk: Desk, bound: socket.socket, token: str | None) -> None:
    host, port = bound.getsockname()[:2]
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    print(
        f"Serving {len(desk.cases):,} cases at {url}/v1\nThe routes are described at {url}/docs",
        file=sys.stderr,
        flush=True,
    )
    uvicorn.Server(uvicorn.Config(create_app(desk, token), log_level="warning", timeout_keep_alive=75)).run([bound])
