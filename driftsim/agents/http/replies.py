"""An agent's response, whole or streamed, as its words and its calls."""

import json
import re
from collections.abc import Iterator
from typing import Any

import jmespath

from driftsim.agents.http.config import AgentConfig
from driftsim.core import messages
from driftsim.core.errors import AgentFailure, ProviderError
from driftsim.core.files import parse_json
from driftsim.core.messages import Message
from driftsim.core.remote import Answer
from driftsim.core.seeds import digest

_DONE = "[DONE]"
_BROKE_OFF = "the agent's stream ended before its reply did"


def _data(stream: str) -> Iterator[str]:
    for event in re.split(r"(?:\r?\n){2,}", stream):
        if lines := re.findall(r"(?m)^data: ?([^\r\n]*)", event):
            yield "\n".join(lines)


def _json(text: str) -> Any:
    if (row := parse_json(text, 1)).problem:
        raise ProviderError(f"the agent's response is {row.problem}: {text[:200]!r}")
    return row.data


def _completion(chunks: list[Any], *, is_closed: bool) -> dict[str, Any]:
    text, calls, reason = "", dict[object, dict[str, Any]](), None
    for choice in (choice for chunk in chunks for choice in chunk.get("choices") or ()):
        delta, reason = choice.get("delta") or {}, choice.get("finish_reason") or reason
        text += delta.get("content") or ""
        for piece in delta.get("tool_calls") or ():
            empty = {"id": piece.get("id"), "function": {"name": "", "arguments": ""}}
            function = calls.setdefault(piece.get("index", piece.get("id")), empty)["function"]
            function |= {name: part + (piece.get("function", {}).get(name) or "") for name, part in function.items()}
    if not (reason or is_closed):
        raise ProviderError(_BROKE_OFF)
    return {"choices": [{"message": {"content": text, "tool_calls": list(calls.values())}, "finish_reason": reason}]}


def _whole(events: list[Any], *, is_closed: bool) -> Any:
    if any("choices" in event for event in events):
        return _completion(events, is_closed=is_closed)
    last = ("response.completed", "response.incomplete", "response.failed")
    if not (ends := [event["response"] for event in events if event.get("type") in last]):
        raise ProviderError(_BROKE_OFF)
    return ends[-1]


def _items(output: list[Any]) -> Iterator[Any]:
    """A call to a hosted MCP server comes with its result."""
    for item in output:
        if item.get("type") == "mcp_call":
            result = f"Error: {item['error']}" if item.get("error") else item.get("output")
            yield {"type": "function_call", "call_id": item["id"], "name": item["name"], "arguments": item["arguments"]}
            yield {"type": "function_call_output", "call_id": item["id"], "output": result}
        elif item.get("type", "message") in ("message", "reasoning", "function_call", "function_call_output"):
            yield item


def _standard(body: Any) -> Any:
    if not isinstance(body, dict) or not any(isinstance(body.get(key), list) for key in ("choices", "output")):
        if isinstance(body, dict) and body.get("error"):
            raise ProviderError(f"the agent reported an error: {json.dumps(body['error'])[:300]}")
        raise AgentFailure(
            f"the agent returned {json.dumps(body)[:200]}, which is no chat completion. For another layout, say "
            "where the reply is with --agent-config"
        )
    ran_tools = any(item.get("type") in ("mcp_call", "function_call_output") for item in body.get("output") or ())
    return list(_items(body["output"])) if ran_tools and body.get("status", "completed") == "completed" else body


def _own_calls(found: Any, seen: set[str]) -> Iterator[Message]:
    for number, call in enumerate(found if isinstance(found, list) else filter(None, [found])):
        call = call | call.get("function", {})
        if (key := digest(call.get("id"), call["name"], call.get("arguments"))) in seen and call.get("id") is not None:
            continue
        seen.add(key)
        result = call.get("result") if call.get("result") is not None else "Done."
        yield messages.call_message(call["name"], call.get("arguments") or {}, id_ := f"own{number}")
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        yield {"role": "tool", "tool_call_id": id_, "content": text}


def _mapped(expression: str, bodies: list[Any]) -> Any:
    parts = [part for body in bodies if (part := jmespath.search(expression, body)) is not None]
    if not parts:
        raise AgentFailure(f"the agent returned {json.dumps(bodies[-1:])[1:-1][:200]}, which has no {expression}")
    return "".join(parts) if all(isinstance(part, str) for part in parts) else parts[-1]


def read_reply(answer: Answer, config: AgentConfig, seen: set[str]) -> tuple[list[Message], Any]:
    """The calls that `config` finds, each with its result, and the rest as a function agent would return it.

    `seen` holds the dialogue's calls so far, since an agent may report them all each time.
    """
    is_a_stream = "event-stream" in answer.headers.get("content-type", "")
    texts = list(_data(answer.text)) if is_a_stream else [answer.text]
    bodies = [_json(text) for text in texts if text != _DONE]
    events = [body for body in bodies if is_a_stream and isinstance(body, dict)]
    if failed := [one for one in events if one.get("error") or one.get("type") == "error"]:
        raise ProviderError(f"the agent's stream reported an error: {json.dumps(failed[0])[:300]}")
    try:
        if config.reply:
            reply = _mapped(config.reply, bodies)
        else:
            reply = _standard(_whole(bodies, is_closed=_DONE in texts) if is_a_stream else bodies[0])
        found = (jmespath.search(config.calls, body) for body in bodies) if config.calls else ()
        return [message for calls in found for message in _own_calls(calls, seen)], reply
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise AgentFailure(f"the agent's response cannot be read ({error!r}): {answer.text[:200]}") from None
