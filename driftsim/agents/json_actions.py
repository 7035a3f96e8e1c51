"""Tool calling as JSON in plain text, for endpoints that have no native tools."""

import json
from collections.abc import Sequence
from typing import Any

from driftsim.core import messages
from driftsim.core.messages import Message

REPLY = "reply"
_REPLY_ARGUMENTS = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def action_schema(tools: Sequence[dict[str, Any]]) -> dict[str, Any]:
    functions = [tool["function"] for tool in tools]
    shapes = [*(function["parameters"] for function in functions), _REPLY_ARGUMENTS]
    properties = {
        "tool": {"type": "string", "enum": [*(function["name"] for function in functions), REPLY]},
        "arguments": {"anyOf": [shape | {"additionalProperties": False} for shape in shapes]},
    }
    return {"type": "object", "properties": properties, "required": ["tool", "arguments"]}


def _as_plain_text(message: Message, before: Message) -> Message:
    if message["role"] == "tool":
        asked = any(call["function"]["name"] == messages.ASK_USER for call in before.get("tool_calls") or ())
        return {"role": "user", "content": f"{'' if asked else 'Result: '}{message['content']}"}
    if message["role"] != "assistant":
        return message
    if not message.get("tool_calls"):
        return messages.text_message(
            json.dumps({"tool": REPLY, "arguments": {"text": message["content"]}}, ensure_ascii=False)
        )
    function = message["tool_calls"][0]["function"]
    given = function["arguments"]
    arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return messages.text_message(f'{{"tool": {json.dumps(function["name"])}, "arguments": {arguments}}}')


def as_plain_text(history: Sequence[Message]) -> list[Message]:
    """The answer to `ask_user` reads as the user's own words, which a small model heeds more than a result."""
    return list(map(_as_plain_text, history, [{}, *history]))


def message_from(text: str, call_id: str) -> Message:
    """Broken JSON becomes a malformed call, which the dialogue records and hands back."""
    if not text.startswith(("{", "```")) and '"tool"' not in text:
        return messages.text_message(text)
    try:
        action = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
        tool, arguments = str(action["tool"]), action.get("arguments", {})
    except (ValueError, KeyError, RecursionError):
        return messages.call_message("unreadable", json.dumps(text), call_id)
    if tool == REPLY and isinstance(arguments, dict):
        words = arguments.get("text") or next(iter(arguments.values()), "")
        return messages.text_message(str(words))
    return messages.call_message(tool, arguments, call_id)
