"""The calls and results that stand inside a message's content, each in Anthropic's layout."""

import re
from collections.abc import Iterator
from typing import Any

import jmespath

from driftsim.core.errors import Rejected
from driftsim.importers.base import from_cell

_LAYOUTS = [
    jmespath.compile(expression)
    for expression in (
        # Anthropic
        "(type == 'tool_use' || type == 'mcp_tool_use') && {type: 'tool_use', id: id, name: name, input: input}",
        "(type == 'tool_result' || type == 'mcp_tool_result') && "
        "{type: 'tool_result', id: tool_use_id, content: content, failed: is_error}",
        # Vercel's AI SDK
        "type == 'tool-call' && {type: 'tool_use', id: toolCallId, name: toolName, input: input || args}",
        "type == 'tool-result' && {type: 'tool_result', id: toolCallId, content: not_null(output.value, output, "
        "result), failed: isError || output.type == 'error-text' || output.type == 'error-json'}",
        # Bedrock
        "toolUse.{type: 'tool_use', id: toolUseId, name: name, input: input}",
        "toolResult.{type: 'tool_result', id: toolUseId, content: content[0].json || content, "
        "failed: status == 'error'}",
    )
]
_TAGGED = re.compile(r"(?s)<tool_(call|response)>((?:(?!<tool_).)*?)</tool_\1>")
_ABOUT_A_CALL = re.compile(r"(?i)(?<!server_)(?:tool|function)[-_]?(?:call|use|invocation)|^tool-")
_READ = ("tool_calls", "tool_call_id", "function_call", "function_call_output")


def refuse_unread_calls(part: dict[str, Any]) -> None:
    """Without its calls, a chat would look safe."""
    for name in (str(part.get("type")), *(name for name, value in part.items() if value)):
        if _ABOUT_A_CALL.search(name) and name not in _READ:
            raise Rejected(f"the chat has calls in a layout that cannot be read: {name[:40]}")


def parts_in(content: Any) -> Iterator[dict[str, Any]]:
    if isinstance(content, str):
        for kind, inside in _TAGGED.findall(content):
            is_a_call = kind == "call"
            yield (
                from_cell(inside) | {"type": "tool_use"}
                if is_a_call
                else {"type": "tool_result", "content": inside.strip()}
            )
    for block in (block for block in content if isinstance(block, dict)) if isinstance(content, list) else ():
        if part := next(filter(None, (layout.search(block) for layout in _LAYOUTS)), None):
            yield part
        else:
            refuse_unread_calls(block)


def without_parts(text: str) -> str:
    return _TAGGED.sub("", text).strip() if _TAGGED.search(text) else text
