"""OpenAI's chat format, which the `openai` SDK and LiteLLM both speak."""

import json
from typing import Any

from driftsim.models.protocol import Failure, Request, Response


def request_fields(request: Request) -> dict[str, Any]:
    fields: dict[str, Any] = {"messages": list(request.messages)}
    if request.tools:
        fields["tools"] = list(request.tools)
    if request.schema:
        strict = request.schema.get("additionalProperties") is False
        shape = {"name": "reply", "schema": request.schema, "strict": strict}
        fields["response_format"] = {"type": "json_schema", "json_schema": shape}
    if request.temperature is not None:
        fields["temperature"] = request.temperature
    if request.max_tokens is not None:
        fields["max_completion_tokens"] = request.max_tokens
    return fields


def _call(function: dict[str, Any]) -> tuple[str, str]:
    arguments = function.get("arguments") or ""
    return function.get("name") or "", arguments if isinstance(arguments, str) else json.dumps(arguments)


def response_from(body: Any) -> Response:
    try:
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, reason = choice["message"], choice.get("finish_reason")
        refused = message.get("refusal") or reason == "content_filter"
        return Response(
            text=message.get("content") or message.get("refusal") or "",
            tool_calls=tuple(_call(call["function"]) for call in message.get("tool_calls") or ()),
            finish="refusal" if refused else "length" if reason == "length" else "stop",
            input_tokens=usage.get("prompt_tokens"),
            output_tokens=usage.get("completion_tokens"),
        )
    except (KeyError, IndexError, TypeError, AttributeError, ValueError):
        raise Failure(f"the response is not a chat completion: {str(body)[:200]}") from None
