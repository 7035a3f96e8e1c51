"""One logged chat, in any layout that is known, as messages in OpenAI's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import jmespath

from driftsim.core import files, messages, yaml_text
from driftsim.core.errors import Rejected
from driftsim.core.messages import Message
from driftsim.importers.base import as_list, from_cell
from driftsim.importers.chats.parts import parts_in, refuse_unread_calls, without_parts

_HOLDERS = ("messages", "conversations", "conversation", "input")
_ROLES = {
    "human": "user", "customer": "user", "gpt": "assistant", "ai": "assistant", "bot": "assistant",
    "agent": "assistant", "model": "assistant", "developer": "system", "observation": "tool", "function": "tool",
    "function_response": "tool",
}  # fmt: skip


@dataclass(frozen=True)
class Chat:
    line: int
    messages: list[Message]
    tools: list[Any] = field(default_factory=list)
    agent: str | None = None
    reward: float | None = None
    """As the log's own harness gave it."""


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return messages.content_of({"content": content}) or json.dumps(content, ensure_ascii=False)


def _call(given: dict[str, Any]) -> dict[str, Any]:
    function = given.get("function") or given
    arguments: Any = next((function[key] for key in ("arguments", "input", "args") if function.get(key)), {})
    if isinstance(arguments, str):  # Written out again, so that no escape hides a character.
        arguments = files.parse_json(arguments, 1).data or arguments
    id_ = str(given.get("call_id") or given.get("id") or "")
    return dict(messages.call_message(function["name"], arguments, id_)["tool_calls"][0])


def _result(id_: object, content: Any, *, failed: object = False) -> Message:
    text = _text(content)
    if "\\u" in text and isinstance(data := files.parse_json(text, 1).data, dict | list):
        text = json.dumps(data, ensure_ascii=False)
    marked = f"Error: {text}" if failed and not messages.is_an_error(text) else text
    return {"role": "tool", "tool_call_id": str(id_ or ""), "content": marked}


def _messages(given: dict[str, Any]) -> Iterator[Message]:
    role = str(given.get("role") or given.get("from") or given.get("type") or "assistant").lower()
    role, content = _ROLES.get(role, role), given.get("content", given.get("value", given.get("output")))
    refuse_unread_calls(given)
    parts = [] if role == "system" else list(parts_in(content))  # A system prompt shows the tags as examples.
    results = [part for part in parts if part["type"] == "tool_result"]
    if role == "mcp_call":
        yield {"role": "assistant", "content": None, "tool_calls": [_call(given)]}
    if role in ("tool", "function_call_output", "mcp_call") and not results:
        id_ = given.get("tool_call_id") or given.get("call_id") or given.get("id")
        yield _result(id_, given.get("error") if content is None else content, failed=given.get("error"))
        return
    if role == "function_call":
        role, content, calls = "assistant", "", as_list(from_cell(content) or given)
    else:
        calls = [*as_list(from_cell(given.get("tool_calls"))), *as_list(given.get("function_call"))]
        calls = calls or [part for part in parts if part["type"] == "tool_use"]
    yield from (_result(part.get("id"), part["content"], failed=part.get("failed")) for part in results)
    text = messages.text_of({"role": role, "content": content})
    text = without_parts(text) if parts else text
    if role == "assistant" and calls:
        yield {"role": role, "content": text or None, "tool_calls": list(map(_call, calls))}
    elif role in ("system", "user", "assistant") and text.strip():
        yield {"role": role, "content": text}


def _paired(chat: list[Message]) -> list[Message]:
    """Each call gets an id of its own, and each result that of its call. A result with no id answers the oldest."""
    waiting, kept = list[tuple[str, str]](), list[Message]()
    for message in chat:
        if message["role"] == "tool":
            if not (fitting := [pair for pair in waiting if pair[0] == message["tool_call_id"]] or waiting):
                continue  # Such as that of a tool of the user's, in tau2-bench.
            message["tool_call_id"] = fitting[0][1]
            waiting.remove(fitting[0])
        elif not message.get("tool_calls"):
            waiting = []
        for number, call in enumerate(message.get("tool_calls") or ()):
            waiting.append((call["id"], own := messages.call_id(len(kept), number)))
            call["id"] = own
        kept.append(message)
    return kept


def _held(row: dict[str, Any]) -> Any:
    """`input` is the Responses API's, and also a usual name for a plain request."""
    for holder in _HOLDERS:
        given = row.get(holder)
        if holder != "input" and isinstance(given, str) and given.lstrip().startswith("["):
            return given
        if isinstance(given, list) and any(
            isinstance(one, dict) and {"role", "from", "type"} & {*one} for one in given
        ):
            return given
    return None


def is_a_request(row: object) -> bool:
    """One call to a model, with its response. A chat leaves as many of these as it has turns."""
    if not (isinstance(row, dict) and isinstance(request := row.get("request"), dict)):
        return False
    return _held(request) is not None or isinstance(request.get("input"), str)


def is_a_chat(row: object) -> bool:
    if isinstance(row, list):
        return _held({"messages": row}) is not None
    return isinstance(row, dict) and (is_a_request(row) or _held(row) is not None)


def _reply(response: Any) -> list[Any]:
    if not isinstance(response, dict):
        return []
    if "choices" in response:
        return [choice["message"] for choice in response["choices"][:1]]
    return response["output"] if "output" in response else [response] * ("content" in response)


def chat_of(given: Any, line: int) -> Chat:
    """Raises `Rejected`."""
    if not is_a_chat(given):
        raise Rejected("the row is malformed: it has no list of messages")
    row = {"messages": given} if isinstance(given, list) else given | given["request"] if is_a_request(given) else given
    try:
        system = [{"role": "system", "content": text} for text in map(row.get, ("system", "instructions")) if text]
        response = row.get("response")
        response = files.parse_json(response, 1).data if isinstance(response, str) else response
        held = [*system, *from_cell(_held(row) or [{"role": "user", "content": row["input"]}]), *_reply(response)]
        tools = as_list(from_cell(row.get("tools") or row.get("functions")))
        if files.too_deep([held, tools]):
            raise Rejected(f"the row is nested over the limit of {yaml_text.MAX_DEPTH} levels")
        chat = _paired([message for one in held for message in _messages(one)])
    except (AttributeError, KeyError, TypeError) as error:
        raise Rejected(f"the row is malformed: a message or a call cannot be read ({error!r})") from None
    if not any(message["role"] == "user" for message in chat):
        raise Rejected("the chat has no turn of the user's")
    agent, reward = jmespath.search("[model, to_number(reward_info.reward)]", row)
    return Chat(line, chat, tools, agent and str(agent), reward)
