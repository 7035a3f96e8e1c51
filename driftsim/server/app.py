"""`driftsim serve`: dialogues over HTTP."""

from typing import Any

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Field

from driftsim.server.auth import RequestCheck
from driftsim.server.chat_completions import chat_routes
from driftsim.server.hosting import add_error_handlers
from driftsim.server.responses import responses_routes
from driftsim.server.sessions import Finished, Returned, Said, Sessions, Started
from driftsim.simulator.engine import First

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


def create_app(sessions: Sessions, token: str | None, stop_token: str | None = None) -> FastAPI:
    # The door checks the token. This only gives the page a place to enter it.
    app = FastAPIOffline(
        title="driftsim", redoc_url=None, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else []
    )
    app.add_middleware(RequestCheck, token=token, is_open=lambda path: path.startswith(_PAGES))
    add_error_handlers(app)
    app.include_router(chat_routes(sessions, stop_token))
    app.include_router(responses_routes(sessions, stop_token))

    @app.post("/v1/dialogues", tags=["Dialogues"])
    async def start(given: Start | None = None) -> Started:
        return sessions.start(**(given or Start()).model_dump())

    @app.post("/v1/dialogues/{dialogue}/call", tags=["Dialogues"])
    async def call(dialogue: str, given: ToolCall) -> Returned:
        """Call a tool, `ask_user` included. A bad call's result is an error for the agent to read."""
        return await sessions.call(dialogue, given.name, given.arguments)

    @app.post("/v1/dialogues/{dialogue}/say", tags=["Dialogues"])
    async def say(dialogue: str, given: Say) -> Said:
        """Say something to the user: a question, or the final answer."""
        return await sessions.say(dialogue, given.text)

    @app.post("/v1/dialogues/{dialogue}/finish", tags=["Dialogues"])
    async def finish(dialogue: str) -> Finished:
        """Grade the dialogue, close it, and show what was hidden."""
        return await sessions.finish(dialogue)

    @app.delete("/v1/dialogues/{dialogue}", status_code=204, tags=["Dialogues"])
    async def abandon(dialogue: str) -> None:
        sessions.abandon(dialogue)

    return app
