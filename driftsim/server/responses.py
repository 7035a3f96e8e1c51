"""The user as a model, on OpenAI's Responses route."""

import json
import time
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import BaseModel, Field

from driftsim.core.errors import InputError
from driftsim.core.messages import Message, call_message
from driftsim.core.seeds import digest
from driftsim.server.sessions import Sessions
from driftsim.server.user_as_model import reply

_USAGE = dict.fromkeys(("input_tokens", "output_tokens", "total_tokens"), 0) | {
    "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 0},
}


class InputItem(BaseModel):
    type: str = "message"
    role: str = ""
    content: str | list[dict[str, Any]] | None = None
    name: str | None = None
    arguments: str | dict[str, Any] = ""

    def as_message(self) -> Message:
        if self.type == "function_call":
            return call_message(self.name or "", self.arguments, "")
        return {"role": self.role, "content": self.content}


class ResponsesRequest(BaseModel):
    model: str = Field(description="CASE or CASE/PERSONA, as /v1/models lists them.")
    input: str | list[InputItem] = []
    seed: int | None = None
    stream: bool | None = False
    previous_response_id: str | None = None
    conversation: str | dict[str, Any] | None = None

    def history(self) -> list[Message]:
        items = [InputItem(role="user", content=self.input)] if isinstance(self.input, str) else self.input
        if self.previous_response_id or self.conversation or any(item.type == "item_reference" for item in items):
            raise InputError("this server stores no responses. Send the whole conversation as `input`")
        return [item.as_message() for item in items]


def _events(whole: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A turn is checked whole before anyone sees it, so its text comes in one piece."""
    item = whole["output"][0]
    part, place = item["content"][0], {"item_id": item["id"], "output_index": 0, "content_index": 0}
    yield "created", {"response": whole | {"status": "in_progress", "output": []}}
    yield "output_item.added", {"output_index": 0, "item": item | {"status": "in_progress", "content": []}}
    yield "content_part.added", place | {"part": part | {"text": ""}}
    yield "output_text.delta", place | {"delta": part["text"], "logprobs": []}
    yield "output_text.done", place | {"text": part["text"], "logprobs": []}
    yield "content_part.done", place | {"part": part}
    yield "output_item.done", {"output_index": 0, "item": item}
    yield "completed", {"response": whole}


def responses_routes(sessions: Sessions, stop_token: str | None) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["The user as a model"])

    @routes.post("/responses", response_model=None)
    async def responses(request: ResponsesRequest) -> dict[str, Any] | Response:
        """With no turn of the agent's yet, the reply is the opening. `done` says whether the user has left."""
        said = await reply(sessions, request.model, request.history(), request.seed, stop_token)
        name, part = digest(request.model_dump()), {"type": "output_text", "text": said.text, "annotations": []}
        item = {"id": f"msg_{name}", "type": "message", "role": "assistant", "status": "completed", "content": [part]}
        whole = {
            "id": f"resp_{name}",
            "object": "response",
            "created_at": int(time.time()),
            "status": "completed",
            "model": request.model,
            "output": [item],
            "usage": _USAGE,
            "tools": [],
            "tool_choice": "auto",
            "parallel_tool_calls": False,
            "done": said.done,
        }
        if not request.stream:
            return whole
        numbered = enumerate(_events(whole))
        events = ({"type": f"response.{kind}", "sequence_number": at, **more} for at, (kind, more) in numbered)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return Response(stream, media_type="text/event-stream")

    return routes
