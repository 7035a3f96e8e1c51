"""What a service says to a valid call: a recording, or else something in the shape of its schema."""

import json
import random
from typing import Any

from driftsim.core.records import Call
from driftsim.core.seeds import stream
from driftsim.environments.base import Result
from driftsim.environments.calls import expected
from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.tools import Tool

_DEEPEST = 6


def _sample(schema: Any, name: str, call: Call, rng: random.Random, depth: int = 0) -> Any:
    if name in call.arguments:
        return call.arguments[name]
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return None
    for listed in (schema.get("examples"), schema.get("enum"), [schema["const"]] if "const" in schema else None):
        if listed and isinstance(listed, list):
            return listed[0]
    match schema.get("type"):
        case "array":
            return [_sample(schema.get("items"), "", call, rng, depth + 1) for _ in range(2)]
        case "integer":
            return rng.randint(1, 999)
        case "number":
            return round(rng.uniform(1, 999), 2)
        case "boolean":
            return True
        case "string":
            return f"{name or 'item'}-{rng.randint(100, 999)}"
    parts = schema.get("properties")
    return (
        {key: _sample(part, key, call, rng, depth + 1) for key, part in parts.items()}
        if isinstance(parts, dict)
        else {}
    )


def respond(service: Service, tool: Tool, call: Call) -> Result:
    for recording in sorted(service.responses, key=lambda recording: -len(recording.arguments)):
        given = {name: value for name, value in call.arguments.items() if name in recording.arguments}
        if recording.tool == call.tool and expected.matches(given, recording.arguments, tool, []):
            said = recording.response
            return Result(said if isinstance(said, str) else json.dumps(said, ensure_ascii=False), matched=1)
    rng = stream(call.model_dump())
    body = _sample(tool.returns, "", call, rng) if tool.returns else {"status": "ok", "request": call.arguments}
    return Result(json.dumps(body, ensure_ascii=False), matched=1, made_up=True)


def is_an_echo(result: str) -> bool:
    """What a tool with no recording and no schema says. It holds no news."""
    return result.startswith('{"status": "ok", "request": ')
