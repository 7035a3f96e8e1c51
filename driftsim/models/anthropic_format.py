"""Anthropic's messages format, to and from the chat format that transcripts are kept in."""

from collections.abc import Sequence
from typing import Any

from driftsim.core.messages import BLOCKS, Message, arguments_of, content_of
from driftsim.models import chat_format
from driftsim.models.protocol import Failure, Request, Response

DEFAULT_MAX_TOKENS = 16_000
"""Thinking counts toward it."""

Block = dict[str, Any]

_CACHED = {"cache_control": {"type": "ephemeral"}}


def _use(call: dict[str, Any]) -> Block:
    arguments = arguments_of(call)
    given = {"malformed": call["function"]["arguments"]} if arguments is None else arguments
    return {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": given}


def _blocks(message: Message) -> list[Block]:
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}]
    uses = [_use(call) for call in message.get("tool_calls") or ()]
    if BLOCKS in message:  # The calls are taken from the transcript, since a defence may have changed one.
        return [block | uses.pop(0) if block["type"] == "tool_use" else block for block in message[BLOCKS]]
    # The API refuses an empty text block, and an empty message.
    text = content_of(message).strip() or ("" if uses else "…")
    return [{"type": "text", "text": text}, *uses] if text else uses


def conversation_fields(messages: Sequence[Message], tools: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The system prompt is marked for caching, and so is the conversation of an agent, which is sent again."""
    turns: list[dict[str, Any]] = []
    for message in (message for message in messages if message["role"] != "system"):
        role = "assistant" if message["role"] == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message)
    fields: dict[str, Any] = {"messages": turns}
    if system := "\n\n".join(message["content"] for message in messages if message["role"] == "system"):
        fields["system"] = [{"type": "text", "text": system} | _CACHED]
    if functions := [tool["function"] for tool in tools]:
        fields["tools"] = [
            {"name": f["name"], "description": f["description"], "input_schema": f["parameters"]} for f in functions
        ]
    if tools and turns and turns[-1]["role"] == "user":
        turns[-1]["content"][-1] |= _CACHED
    return fields


def request_fields(request: Request) -> dict[str, Any]:
    fields = conversation_fields(request.prompt, request.tools)
    config: dict[str, Any] = {"effort": request.effort} if request.effort else {}
    # The API can enforce only a closed schema.
    if request.schema and not request.output and request.schema.get("additionalProperties") is False:
        config["format"] = {"type": "json_schema", "schema": request.schema}
    return (
        fields
        | {"max_tokens": request.max_tokens or DEFAULT_MAX_TOKENS}
        | ({"output_config": config} if config else {})
    )


def message_from(content: Sequence[Block]) -> Message:
    blocks = [{key: value for key, value in block.items() if value is not None} for block in content]
    uses = [block for block in blocks if block.get("type") == "tool_use"]
    calls = [{"id": use.get("id"), "function": use | {"arguments": use.get("input")}} for use in uses]
    return chat_format.message_from({"content": blocks, "tool_calls": calls})


def from_blocks(message: Message) -> list[Message]:
    """For a message whose calls or results are blocks of its content. Any other is left alone."""
    content = message.get("content")
    blocks = [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        return [block | {"role": "tool", "tool_call_id": block.get("tool_use_id")} for block in results]
    is_anthropics = any(block.get("type") in ("tool_use", "thinking", "redacted_thinking") for block in blocks)
    return [message_from(blocks) if is_anthropics and not message.get("tool_calls") else message]


def response_from(body: Any) -> Response:
    try:
        usage, reason = body.get("usage") or {}, body["stop_reason"]
        if reason == "model_context_window_exceeded":
            raise Failure("the context window was exceeded", 400)
        read, written = (usage.get(f"cache_{name}_input_tokens") or 0 for name in ("read", "creation"))
        return Response(
            message=message_from(body["content"]),
            finish="refusal" if reason == "refusal" else "length" if reason == "max_tokens" else "stop",
            input_tokens=usage["input_tokens"] + read + written if usage else None,
            output_tokens=usage.get("output_tokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
        )
    except (KeyError, TypeError, AttributeError, ValueError):
        raise Failure(f"the response is not a message: {str(body)[:200]}") from None
