"""The user as an OpenAI-compatible model. It keeps no state: each request's history is replayed."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel, Field

from driftsim.core import messages
from driftsim.core.background import in_background
from driftsim.core.errors import InputError
from driftsim.core.seeds import digest
from driftsim.integrations._desk import MAX_TURNS, Desk, Said
from driftsim.simulator.ask_user import as_words
from driftsim.simulator.engine import UserEngine


class _Function(BaseModel):
    name: str
    arguments: str = ""


class _ToolCall(BaseModel):
    function: _Function


class ChatMessage(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[_ToolCall] | None = None


class ChatRequest(BaseModel):
    model: str = Field(description="CASE or CASE/PERSONA, as /v1/models lists them.")
    messages: list[ChatMessage] = []
    seed: int | None = None
    stream: bool | None = False


def _spoken(history: list[ChatMessage]) -> Iterator[tuple[str, str]]:
    """What a person would see: words, and questions put through `ask_user`."""
    for message in (message.model_dump() for message in history if message.role in ("user", "assistant")):
        if not message["tool_calls"] and (text := messages.storable(messages.text_of(message))).strip():
            yield message["role"], text
        for call in (call for call in message["tool_calls"] or () if call["function"]["name"] == messages.ASK_USER):
            with suppress(InputError):  # A malformed call reached nobody.
                yield message["role"], as_words(messages.arguments_of(call) or {})


async def _reply(desk: Desk, request: ChatRequest) -> Said:
    case, persona = desk.find(*request.model.partition("/")[::2])
    spoken = list(_spoken(request.messages))
    # A client may address us as a model, or pass its agent's own transcript. The agent's turn is the last one.
    user_first = bool(spoken) and spoken[0][1].strip() == case.opening.strip()
    turns = [text for role, text in spoken[user_first:] if role == spoken[-1][0]]
    if len(turns) > MAX_TURNS:
        raise InputError(f"the history is over the limit of {MAX_TURNS} turns")
    seed = desk.seed if request.seed is None else request.seed
    first: Any = "user" if user_first else "agent"
    user = UserEngine.for_case(case, persona, desk.models.user, seed, first)
    said = case.opening
    for turn in turns:
        said = (await in_background(user.take_turn(turn)))[0].text
    return Said(text=said, done=user.done)


def chat_routes(desk: Desk) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["The user as a model"])

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        names = (f"{case}/{persona}" for case in desk.cases for persona in desk.personas)
        return {
            "object": "list",
            "data": [{"id": name, "object": "model", "created": 0, "owned_by": "driftsim"} for name in names],
        }

    @routes.post("/chat/completions", response_model=None)
    async def chat_completions(request: ChatRequest) -> dict[str, Any] | Response:
        """With no turn of the agent's yet, the reply is the opening. `done` says whether the user has left."""
        said = await _reply(desk, request)
        message = {"role": "assistant", "content": said.text}
        head = {
            "id": f"chatcmpl-{digest(request.model_dump())}",
            "created": int(time.time()),
            "model": request.model,
            "done": said.done,
        }
        if not request.stream:
            usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), 0)
            return head | {
                "object": "chat.completion",
                "usage": usage,
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            }
        # A turn is checked whole before anyone sees it, so it comes in one piece.
        choices = ({"index": 0, "delta": delta, "finish_reason": end} for delta, end in ((message, None), ({}, "stop")))
        events = [json.dumps(head | {"object": "chat.completion.chunk", "choices": [choice]}) for choice in choices]
        return Response("".join(f"data: {event}\n\n" for event in (*events, "[DONE]")), media_type="text/event-stream")

    return routes
