"""What a user's own agent returned, checked and in OpenAI's chat format."""

from collections.abc import Sequence
from typing import Any

from driftsim.core import messages
from driftsim.core.errors import AgentFailure
from driftsim.core.messages import Message

MAX_TURN_CHARACTERS = 1_000_000


def _nonsense(returned: object, problem: str = "") -> AgentFailure:
    wanted = problem or "It must return text, an assistant message or a list of messages"
    return AgentFailure(f"the agent returned {repr(returned)[:200]}. {wanted}")


def _plain(item: Any) -> Any:
    """An SDK's completion or message as a dict."""
    item = item.model_dump() if hasattr(item, "model_dump") else item
    choices = item.get("choices") if isinstance(item, dict) else None
    return choices[0].get("message") if choices and isinstance(choices, list) and isinstance(choices[0], dict) else item


def _call(given: Any, fallback_id: str) -> dict[str, Any]:
    call = _plain(given)
    function = call.get("function") if isinstance(call, dict) else None
    if not isinstance(function, dict) or not isinstance(function.get("name"), str):
        raise _nonsense(given, "A tool call has a `function` with `name` and `arguments`")
    call_id = messages.storable(str(call.get("id") or fallback_id))
    made: dict[str, Any] = messages.calls(function["name"], function.get("arguments") or {}, call_id)["tool_calls"][0]
    return made


def _message(given: Any, position: int) -> Message:
    message = messages.says(given) if isinstance(given, str) else given
    if not isinstance(message, dict) or message.get("role", "assistant") not in ("assistant", "tool"):
        raise _nonsense(given)
    text = messages.storable(messages.text_of(message))
    if message.get("role") == "tool":
        content = text or messages.storable(str(message.get("content") or ""))
        return {"role": "tool", "tool_call_id": messages.storable(str(message.get("tool_call_id"))), "content": content}
    if not isinstance(listed := message.get("tool_calls") or [], list):
        raise _nonsense(given, "`tool_calls` must be a list")
    if calls := [_call(call, f"call_{position}_{n}") for n, call in enumerate(listed)]:
        return {"role": "assistant", "content": text or None, "tool_calls": calls}
    if not (text := text if text.strip() else str(message.get("refusal") or "")):
        raise _nonsense(given, "It has neither words nor a tool call")
    return messages.says(text)


def _messages(given: Sequence[Any], start: int) -> list[Message]:
    plain = [_plain(item) for item in given]
    parts = [part for item in plain for part in (messages.from_blocks(item) if isinstance(item, dict) else [item])]
    return [_message(part, position) for position, part in enumerate(parts, start)]


def as_turn(returned: object, history: Sequence[Message]) -> Message | list[Message]:
    """Raises `AgentFailure` for nonsense."""
    is_a_list, new = isinstance(returned, list | tuple), [returned]
    if isinstance(returned, list | tuple):
        # Many frameworks hand the whole conversation back.
        new = list(returned[len(history) :] if list(returned[: len(history)]) == list(history) else returned)
    if not (turn := _messages(new, len(history))):
        raise _nonsense(new)
    made = {call["id"] for message in turn for call in message.get("tool_calls", ())}
    if any(message["role"] == "tool" and message["tool_call_id"] not in made for message in turn):
        raise _nonsense(new, "Each tool result needs the call that it answers, with the same id")
    if len(str(turn)) > MAX_TURN_CHARACTERS:
        raise AgentFailure(f"the agent's turn is over the limit of {MAX_TURN_CHARACTERS:,} characters")
    return turn if is_a_list else turn[0]
