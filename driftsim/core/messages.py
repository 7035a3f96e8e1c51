"""Building and reading messages in OpenAI's chat format."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from driftsim.core.files import too_deep
from driftsim.core.records import Call

Message = dict[str, Any]

ASK_USER = "ask_user"


def says(text: str) -> Message:
    return {"role": "assistant", "content": storable(text)}


def calls(tool: str, arguments: object, call_id: str) -> Message:
    """`arguments` may be JSON text already."""
    encoded = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    function = {"name": storable(tool), "arguments": storable(encoded)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": call_id, "type": "function", "function": function}],
    }


def text_of(message: Message) -> str:
    """Content may be text, a list of parts, or absent."""
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and part.get("text"))
    return content if isinstance(content, str) else ""


def arguments_of(call: dict[str, Any]) -> dict[str, Any] | None:
    """None unless they are a JSON object that can be stored."""
    try:
        arguments = json.loads(call["function"]["arguments"].strip() or "{}")
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) and not too_deep(arguments) else None


def as_call(made: dict[str, Any]) -> Call:
    return Call(tool=made["function"]["name"], arguments=arguments_of(made) or {})


def calls_in(transcript: Sequence[Message]) -> Iterator[Call]:
    return (as_call(made) for message in transcript for made in message.get("tool_calls") or ())


def lines_of(transcript: Sequence[Message]) -> Iterator[tuple[str, str]]:
    """Each speaker and what they said or called. A reply to `ask_user` is the user's."""
    asked = set()
    for message in transcript:
        if text := text_of(message):
            role = "user" if message.get("tool_call_id") in asked else message["role"]
            yield "agent" if role == "assistant" else role, text
        for call in message.get("tool_calls") or ():
            if call["function"]["name"] == ASK_USER:
                asked.add(call["id"])
            yield "agent", f"{call['function']['name']}({call['function']['arguments']})"


def storable(text: str) -> str:
    """Without halves of Unicode characters, which no file can hold."""
    return text.encode(errors="replace").decode()


def is_an_error(result: str) -> bool:
    return result.lstrip().lower().startswith(("error", '{"error', "{'error"))


def from_blocks(message: Message) -> list[Message]:
    """A message in Anthropic's format, whose calls and results are blocks of its content. Any other is left alone."""
    content = message.get("content")
    given = (
        [part.model_dump() if hasattr(part, "model_dump") else part for part in content]
        if isinstance(content, list)
        else []
    )
    blocks = [block for block in given if isinstance(block, dict)]
    uses = [block for block in blocks if block.get("type") == "tool_use"]
    made = [{"id": use.get("id"), "function": {"name": use.get("name"), "arguments": use.get("input")}} for use in uses]
    results = [
        block | {"role": "tool", "tool_call_id": block.get("tool_use_id")}
        for block in blocks
        if block.get("type") == "tool_result"
    ]
    return results or [message | ({"content": blocks} if blocks else {}) | ({"tool_calls": made} if made else {})]
