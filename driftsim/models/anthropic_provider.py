"""Anthropic, and any endpoint that speaks its messages API."""

import json
import os
from typing import Any

import anthropic

from driftsim.core.errors import AccessDenied
from driftsim.core.messages import Message
from driftsim.models.protocol import Failure, ModelName, Request, Response

DEFAULT_MAX_TOKENS = 4096


def _input_of(arguments: str) -> dict[str, Any]:
    try:
        parsed = json.loads(arguments)
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {"malformed": arguments}


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}]
    blocks: list[dict[str, Any]] = [
        {
            "type": "tool_use",
            "id": c["id"],
            "name": c["function"]["name"],
            "input": _input_of(c["function"]["arguments"]),
        }
        for c in message.get("tool_calls") or ()
    ]
    # The API refuses an empty text block, and an empty message.
    text = (message.get("content") or "").strip() or ("" if blocks else "…")
    return [{"type": "text", "text": text}, *blocks] if text else blocks


def _fields(request: Request) -> dict[str, Any]:
    turns: list[dict[str, Any]] = []
    for message in (message for message in request.messages if message["role"] != "system"):
        role = "assistant" if message["role"] == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message)
    fields: dict[str, Any] = {"messages": turns, "max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS}
    if system := "\n\n".join(message["content"] for message in request.messages if message["role"] == "system"):
        fields["system"] = system
    if functions := [tool["function"] for tool in request.tools]:
        fields["tools"] = [
            {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]} for f in functions
        ]
    # The API can enforce only a closed schema.
    if request.schema and request.schema.get("additionalProperties") is False:
        fields["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    # The SDK has no argument for temperature, though some models and compatible servers take it.
    temperature = {} if request.temperature is None else {"temperature": request.temperature}
    return fields | {"extra_body": temperature | request.extra}


def _response(answer: Any) -> Response:
    if answer.stop_reason == "model_context_window_exceeded":
        raise Failure("the context window was exceeded", 400)
    usage, reason = answer.usage, answer.stop_reason
    read = usage and (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
    return Response(
        text="".join(block.text for block in answer.content if block.type == "text"),
        tool_calls=tuple((block.name, json.dumps(block.input)) for block in answer.content if block.type == "tool_use"),
        finish="refusal" if reason == "refusal" else "length" if reason == "max_tokens" else "stop",
        input_tokens=read and sum(filter(None, read)),
        output_tokens=usage and usage.output_tokens,
    )


class AnthropicProvider:
    def __init__(self, name: ModelName, timeout: float) -> None:
        key = os.environ.get("ANTHROPIC_API_KEY")
        if not key and not (name.url or os.environ.get("ANTHROPIC_BASE_URL")):
            raise AccessDenied(f"{name} needs a key. Set ANTHROPIC_API_KEY")
        # The SDK adds /v1 itself, but people give the same URL for every provider.
        url = name.url and name.url.rstrip("/").removesuffix("/v1")
        self._model = name.model
        self._client = anthropic.AsyncAnthropic(api_key=key or "none", base_url=url, timeout=timeout, max_retries=0)

    async def complete(self, request: Request) -> Response:
        try:
            return _response(await self._client.messages.create(model=self._model, **_fields(request)))
        except anthropic.APIStatusError as error:
            raise Failure(error.message, error.status_code, error.response.headers.get("retry-after")) from None
        except anthropic.APIError as error:
            raise Failure(error.message) from None
        except (AttributeError, TypeError, ValueError) as error:
            raise Failure(f"the response is not a message: {error}") from None

    async def close(self) -> None:
        await self._client.close()
