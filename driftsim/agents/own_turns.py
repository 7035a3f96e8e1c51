"""What a user's own agent returned, checked and in OpenAI's chat format."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any

from driftsim.core import messages
from driftsim.core.errors import AgentFailure, CutOff, Moderated, ProviderError
from driftsim.core.messages import Message
from driftsim.models import anthropic_format, chat_format, responses_format
from driftsim.models.protocol import Failure, Response

MAX_TURN_CHARACTERS = 1_000_000

_RESPONSES = {"choices": chat_format.response_from, "output": responses_format.response_from}
"""How to read a response that wraps its message, by the key that holds it."""
_CUT_OFF = "the agent's reply was cut off at a token limit. Raise that where the agent calls its model"


def _nonsense(returned: object, problem: str = "") -> AgentFailure:
    wanted = problem or "It must return text, an assistant message or a list of messages"
    return AgentFailure(f"the agent returned {repr(returned)[:200]}. {wanted}")


def _whole(read: Callable[[Any], Response], body: dict[str, Any]) -> Message:
    """A provider's whole response also tells whether the provider failed, which is not the agent's failure."""
    try:
        response = read(body | {"usage": None})
    except Failure as failure:
        if failure.body is None:
            raise _nonsense(body) from None
        raise ProviderError(f"the agent's provider reported that {failure.message[:300]}") from None
    if response.finish == "length":
        raise CutOff(_CUT_OFF)
    if response.finish == "filtered":
        raise Moderated("the agent's provider filtered its reply")
    return response.message


def _checked_calls(given: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(calls := given.get("tool_calls") or [], list):
        raise _nonsense(given, "`tool_calls` must be a list")
    for call in calls:
        function = call.get("function") if isinstance(call, dict) else None
        if not isinstance(function, dict) or not isinstance(function.get("name"), str):
            raise _nonsense(call, "A tool call has a `function` with `name` and `arguments`")
    return given


def _message(given: Message) -> Message:
    if given.get("role") == "tool" or given.get("type") == "function_call_output":
        content = given.get("content") or given.get("output") or ""
        text = messages.content_of({"content": content}) or str(content)
        return {"role": "tool", "tool_call_id": str(given.get("tool_call_id") or given.get("call_id")), "content": text}
    if given.get("role", "assistant") != "assistant":
        raise _nonsense(given)
    return chat_format.message_from(_checked_calls(given))


def _read(given: Any) -> list[Message]:
    if isinstance(given, str):
        return [messages.text_message(given)]
    if not isinstance(given, dict):
        raise _nonsense(given)
    for key, read in () if "role" in given else _RESPONSES.items():
        if isinstance(given.get(key), list) and given.get("type") != "function_call_output":
            return [_whole(read, given)]
    if given.get("stop_reason") == "max_tokens":
        raise CutOff(_CUT_OFF)
    return list(map(_message, anthropic_format.from_blocks(given)))


def _is_an_output_item(given: Any) -> bool:
    """Anthropic's messages have the type `message` too, but other parts."""
    kind, parts = (given.get("type"), given.get("content")) if isinstance(given, dict) else (None, None)
    if kind == "message" and isinstance(parts, list) and not given.get("tool_calls"):
        return all(isinstance(part, dict) and part.get("type") in ("output_text", "refusal") for part in parts)
    return kind in ("reasoning", "function_call")


def _messages(given: Sequence[Any]) -> Iterator[Message]:
    for are_items, group in groupby(messages.plain(given), _is_an_output_item):
        parts = list(group)
        for message in [responses_format.message_from(parts)] if are_items else chain(*map(_read, parts)):
            if message["role"] == "assistant" and not (message.get("tool_calls") or message["content"].strip()):
                raise _nonsense(parts[0] if len(parts) == 1 else parts, "It has neither words nor a tool call")
            yield message


def as_turn(returned: object, history: Sequence[Message]) -> Message | list[Message]:
    """Raises `AgentFailure` for nonsense, and `ProviderError` for a response that failed or was cut off."""
    is_a_list, new = isinstance(returned, list | tuple), [returned]
    if isinstance(returned, list | tuple):
        # Many frameworks hand the whole conversation back.
        new = list(returned[len(history) :] if list(returned[: len(history)]) == list(history) else returned)
    if not (turn := messages.with_distinct_ids(list(_messages(new)), history)):
        raise _nonsense(new)
    made = {call["id"] for message in turn for call in message.get("tool_calls", ())}
    if any(message["role"] == "tool" and message["tool_call_id"] not in made for message in turn):
        raise _nonsense(new, "Each tool result needs the call that it answers, with the same id")
    if len(str(turn)) > MAX_TURN_CHARACTERS:
        raise AgentFailure(f"the agent's turn is over the limit of {MAX_TURN_CHARACTERS:,} characters")
    return turn if is_a_list else turn[0]
