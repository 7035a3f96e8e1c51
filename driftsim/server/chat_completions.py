"""The user as a model, on OpenAI's chat completions route."""

import json
import time
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel, Field

from driftsim.core.seeds import digest
from driftsim.server.sessions import Sessions
from driftsim.server.user_as_model import reply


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


def chat_routes(sessions: Sessions, stop_token: str | None) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["The user as a model"])

    @routes.get("/models")
    async def models() -> dict[str, Any]:
        names = (f"{case}/{persona}" for case in sessions.cases for persona in sessions.personas)
        return {
            "object": "list",
            "data": [{"id": name, "object": "model", "created": 0, "owned_by": "driftsim"} for name in names],
        }

    @routes.post("/chat/completions", response_model=None)
    async def chat_completions(request: ChatRequest) -> dict[str, Any] | Response:
        """With no turn of the agent's yet, the reply is the opening. `done` says whether the user has left."""
        said = await reply(sessions, request.model, request.model_dump()["messages"], request.seed, stop_token)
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
