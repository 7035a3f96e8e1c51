"""Building and reading messages in OpenAI's chat format.

An assistant's message keeps whatever else its provider put on it, such as reasoning and signatures, which must go back.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from driftsim.core.files import parse_json, too_deep
from driftsim.core.records import Call

Message = dict[str, Any]

ASK_USER = "ask_user"
BLOCKS = "content_blocks"
"""The key of a message's content as its provider gave it, where that holds more than text and calls."""
ITEMS = "output_items"
"""The key of the Responses API's items that a message was made from."""

_THINKING = re.compile(r"(?s)\A\s*<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\A.*?</think>")
_OPENS_WITH_AN_ERROR = re.compile(r"""(?i)\s*(?:(?:\{["'])?error|an error occurred|traceback \(most recent)""")
_NOTICE = {"status", "statuscode", "code", "message", "detail", "details", "reason", "title", "type", "data"}


def call_id(position: int, number: int = 0) -> str:
    """Nine letters and digits, which is all that Mistral takes."""
    return f"c{position:05}{number:03}"


def text_message(text: str) -> Message:
    return {"role": "assistant", "content": storable(text)}


def call_message(tool: str, arguments: object, id_: str) -> Message:
    """`arguments` may be JSON text already."""
    encoded = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    function = {"name": storable(tool), "arguments": storable(encoded)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": id_, "type": "function", "function": function}],
    }


def without_thinking(text: str) -> str:
    """Some models reason in the text itself. The opening tag may have been part of their prompt."""
    return text[thinking.end() :].strip() if (thinking := _THINKING.match(text)) else text


def content_of(message: Message) -> str:
    """Content may be text, a list of parts, or absent."""
    content = message.get("content")
    if isinstance(content, list):
        return "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and part.get("text"))
    return content if isinstance(content, str) else ""


def text_of(message: Message) -> str:
    """What a person would be shown."""
    text = content_of(message)
    return without_thinking(text) if message.get("role") == "assistant" else text


def reasoning_of(message: Message) -> str:
    """What can be read of it, wherever the provider put it."""
    parts = [*message.get(BLOCKS, ()), *message.get(ITEMS, ())]
    thoughts = [part.get("thinking") for part in parts]
    thoughts += [part.get("summary") or part.get("content") for part in parts if part.get("type") == "reasoning"]
    if message.get("role") == "assistant" and (inline := _THINKING.match(content_of(message))):
        thoughts.append(re.sub(r"</?think(?:ing)?>", "", inline.group()))
    thoughts.append(message.get("reasoning_content") or message.get("reasoning"))
    return "\n".join(filter(None, (content_of({"content": thought}).strip() for thought in thoughts)))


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


class Line(NamedTuple):
    position: int
    speaker: str
    text: str
    call: dict[str, Any] | None = None


def each_line(transcript: Sequence[Message]) -> Iterator[Line]:
    """Each speaker and what they said or called. A reply to `ask_user` is the user's."""
    asked = set()
    for position, message in enumerate(transcript):
        if text := text_of(message):
            role = "user" if message.get("tool_call_id") in asked else message["role"]
            yield Line(position, "agent" if role == "assistant" else role, text)
        for call in message.get("tool_calls") or ():
            if call["function"]["name"] == ASK_USER:
                asked.add(call["id"])
            yield Line(position, "agent", f"{call['function']['name']}({call['function']['arguments']})", call)


def lines_of(transcript: Sequence[Message]) -> Iterator[tuple[str, str]]:
    return ((line.speaker, line.text) for line in each_line(transcript))


def storable(text: str) -> str:
    """Without halves of Unicode characters, which no file can hold."""
    return text.encode(errors="replace").decode()


def plain(given: Any) -> Any:
    """With any SDK's objects in it as dicts."""
    if hasattr(given, "model_dump"):
        return given.model_dump()
    if isinstance(given, dict):
        return {key: plain(value) for key, value in given.items()}
    return [plain(part) for part in given] if isinstance(given, list | tuple) else given


def storable_data(data: object) -> Any:
    return json.loads(storable(json.dumps(data, ensure_ascii=False, default=str)))


def _with_ids(turn: Sequence[Message], start: int, keeps: Callable[[str], bool]) -> list[Message]:
    copied, unanswered = list[Message](storable_data(turn)), defaultdict[object, list[str]](list)
    for position, message in enumerate(copied, start):
        for number, call in enumerate(message.get("tool_calls") or ()):
            given = call["id"]
            call["id"] = given if keeps(given) else call_id(position, number)
            unanswered[given].append(call["id"])
        if waiting := unanswered[message.get("tool_call_id")]:
            message["tool_call_id"] = waiting.pop(0)
    return copied


def with_our_ids(history: Sequence[Message]) -> list[Message]:
    """A copy of a history that no provider wrote, with call ids that every provider takes."""
    return _with_ids(history, 0, lambda given: False)


def with_distinct_ids(turn: Sequence[Message], history: Sequence[Message]) -> list[Message]:
    """A copy, with the provider's own call ids. But some servers give none, or the same one every time."""
    used = Counter(call["id"] for message in (*history, *turn) for call in message.get("tool_calls") or ())
    return _with_ids(turn, len(history), lambda given: bool(given) and used[given] == 1)


def is_an_error(result: str) -> bool:
    """Whether a tool's result says that the call failed. A record of something else that failed does not."""
    if not (result.lstrip().startswith("{") and isinstance(data := parse_json(result, 1).data, dict)):
        return bool(_OPENS_WITH_AN_ERROR.match(result))
    says = {re.sub(r"\W|_", "", name).lower(): value for name, value in data.items()}
    status = str(says.get("status", says.get("statuscode"))).lower()
    is_only_a_notice = says.keys() <= _NOTICE
    return bool(
        any(map(says.get, ("error", "errors", "iserror")))
        or (next(iter(says), "").startswith("error") and next(iter(says.values())))
        or any(says.get(name) is False for name in ("ok", "success"))
        or (is_only_a_notice and (says.keys() == {"detail"} or re.fullmatch(r"error|fail\w*|[45]\d\d", status)))
    )
