"""Building messages in OpenAI's chat format."""

import json

from driftsim.core.episodes import Message

ASK_USER = "ask_user"


def says(text: str) -> Message:
    return {"role": "assistant", "content": text}


def calls(tool: str, arguments: object, call_id: str) -> Message:
    """`arguments` may be JSON text already."""
    encoded = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, default=str)
    function = {"name": tool, "arguments": encoded}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": call_id, "type": "function", "function": function}],
    }
