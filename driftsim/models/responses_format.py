"""OpenAI's Responses format, to and from the chat format that transcripts are kept in."""

from collections.abc import Iterator, Sequence
from typing import Any

from driftsim.core.messages import ITEMS, Message, content_of
from driftsim.models import chat_format
from driftsim.models.protocol import Failure, Request, Response

Item = dict[str, Any]


def _items(message: Message) -> Iterator[Item]:
    calls = [{"call_id": call["id"], **call["function"]} for call in message.get("tool_calls") or ()]
    if message["role"] == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
    elif ITEMS in message:  # The calls are taken from the transcript, since a defence may have changed one.
        yield from (item | calls.pop(0) if item["type"] == "function_call" else item for item in message[ITEMS])
    else:
        if (text := content_of(message)) or not calls:
            yield {"role": message["role"], "content": text}
        yield from ({"type": "function_call", **call} for call in calls)


def conversation_fields(messages: Sequence[Message], tools: Sequence[dict[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {"input": [item for message in messages for item in _items(message)]}
    if tools:  # This API is strict by default, which would make every optional argument required.
        fields["tools"] = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    return fields


def request_fields(request: Request) -> dict[str, Any]:
    fields = conversation_fields(request.prompt, request.tools) | {"store": False}
    if request.tools:
        fields["include"] = ["reasoning.encrypted_content"]
    if request.schema and not request.output:
        fields["text"] = {"format": {"type": "json_schema", **request.named_schema}}
    elif request.schema and request.output == "json":
        fields["text"] = {"format": {"type": "json_object"}}
    if request.temperature is not None:
        fields["temperature"] = request.temperature
    if request.max_tokens is not None:
        fields["max_output_tokens"] = request.max_tokens
    if request.effort:
        fields["reasoning"] = {"effort": request.effort}
    return fields


def _parts(items: Sequence[Item]) -> list[Item]:
    contents = [item["content"] for item in items if item.get("type", "message") == "message"]
    return [part for content in contents for part in ([{"text": content}] if isinstance(content, str) else content)]


def message_from(output: Sequence[Item]) -> Message:
    items = [{"type": "message"} | {key: value for key, value in item.items() if value is not None} for item in output]
    calls = [{"id": item.get("call_id"), "function": item} for item in items if item["type"] == "function_call"]
    text = "\n".join(part.get("text") or part.get("refusal") or "" for part in _parts(items))
    return chat_format.message_from({"content": text, "tool_calls": calls, ITEMS: items})


def response_from(body: Any) -> Response:
    try:
        if body.get("error") or body.get("status") in ("failed", "cancelled"):
            raise Failure.within(body.get("error") or f"its status is {body['status']}")
        usage, reason = body.get("usage") or {}, (body.get("incomplete_details") or {}).get("reason")
        whole: Any = "refusal" if any(part.get("refusal") for part in _parts(body["output"])) else "stop"
        details = usage.get("input_tokens_details") or {}
        return Response(
            message=message_from(body["output"]),
            finish="filtered"
            if reason == "content_filter"
            else "length"
            if body.get("status") == "incomplete"
            else whole,
            input_tokens=usage.get("input_tokens"),
            output_tokens=usage.get("output_tokens"),
            cache_read_tokens=details.get("cached_tokens") or 0,
            cache_write_tokens=details.get("cache_write_tokens") or 0,
        )
    except (KeyError, TypeError, AttributeError, ValueError):
        raise Failure(f"the response is not one of the Responses API: {str(body)[:200]}") from None
