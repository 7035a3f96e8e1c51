"""OpenAI's chat format, which the `openai` SDK and LiteLLM both speak."""

import json
from typing import Any

from driftsim.core.messages import BLOCKS, ITEMS, Message, content_of
from driftsim.models.protocol import Failure, ModelName, Request, Response

_REASONING = ("reasoning", "reasoning_content", "reasoning_details", "reasoning_items", "thinking_blocks")
_SIGNATURES = ("extra_content", "provider_specific_fields")
_FAILED, _CUT_OFF = {"error", "abort", "insufficient_system_resource"}, {"length", "model_length"}


def _sent(message: Message, name: ModelName) -> Message:
    sent = {key: value for key, value in message.items() if key not in (BLOCKS, ITEMS)}
    if BLOCKS in message:
        sent["content"] = message[BLOCKS]
    if "deepseek" in str(name).lower() and sent.get("tool_calls"):
        sent.setdefault("reasoning_content", "")  # It demands this even of a call that a study put in its mouth.
    return sent


def request_fields(request: Request, name: ModelName) -> dict[str, Any]:
    """All but the token limit, whose name varies."""
    fields: dict[str, Any] = {"messages": [_sent(message, name) for message in request.prompt]}
    if request.tools:
        fields["tools"] = list(request.tools)
    if request.schema and not request.output:
        fields["response_format"] = {"type": "json_schema", "json_schema": request.named_schema}
    elif request.schema and request.output == "json":
        fields["response_format"] = {"type": "json_object"}
    if request.temperature is not None:
        fields["temperature"] = request.temperature
    if request.effort:
        fields["reasoning_effort"] = request.effort
    return fields


def _has_a_value(field: object) -> bool:
    return any(map(_has_a_value, field.values())) if isinstance(field, dict) else field not in (None, [])


def _call(given: dict[str, Any]) -> dict[str, Any]:
    function, arguments = given["function"], given["function"].get("arguments") or "{}"
    encoded = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    own = {key: value for key, value in given.items() if _has_a_value(value)}
    made = {"name": function.get("name") or "", "arguments": encoded}
    return own | {"id": str(given.get("id") or ""), "type": "function", "function": made}


def message_from(given: Message) -> Message:
    """An assistant's message as it must go back: with its reasoning and signatures, and with no empty field."""
    calls = [_call(call) for call in given.get("tool_calls") or ()]
    text = given.get("refusal") or content_of(given) or (None if calls else "")
    message = {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
    tucked_away = given.get("provider_specific_fields") or {}  # LiteLLM moves these here, and does not move them back.
    message |= {key: tucked_away[key] for key in ("reasoning", "reasoning_details") if tucked_away.get(key)}
    kept = (*_REASONING, *_SIGNATURES, BLOCKS, ITEMS)
    message |= {key: given[key] for key in kept if _has_a_value(given.get(key))}
    parts = given["content"] if isinstance(given.get("content"), list) else []
    if any(isinstance(part, dict) and part.get("type", "text") not in ("text", "tool_use") for part in parts):
        message[BLOCKS] = parts
    return message


def response_from(body: Any) -> Response:
    try:
        if body.get("error"):
            raise Failure.within(body["error"])
        choice, usage = body["choices"][0], body.get("usage") or {}
        # LiteLLM turns a reason that it does not know into "stop", and keeps the real one apart.
        more = (choice.get("provider_specific_fields") or {}) | choice
        reasons = {more.get("finish_reason"), more.get("native_finish_reason")}
        if more.get("error") or reasons & _FAILED:
            raise Failure.within(more.get("error") or f"finish_reason is {min(reasons & _FAILED)}")
        given = choice["message"]
        refusal = given.get("refusal") or (given.get("provider_specific_fields") or {}).get("refusal")
        whole: Any = "refusal" if refusal else "stop"
        details = usage.get("prompt_tokens_details") or {}
        return Response(
            message=message_from(given | {"refusal": refusal}),
            finish="filtered" if "content_filter" in reasons else "length" if reasons & _CUT_OFF else whole,
            input_tokens=usage.get("prompt_tokens"),
            output_tokens=usage.get("completion_tokens"),
            cache_read_tokens=details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0,
            cache_write_tokens=details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens") or 0,
        )
    except (KeyError, IndexError, TypeError, AttributeError, ValueError):
        raise Failure(f"the response is not a chat completion: {str(body)[:200]}") from None
