"""OpenTelemetry's GenAI spans, as rows that each hold one request to a model and its reply."""

import re
from collections.abc import Iterator
from typing import Any

import jmespath

from driftsim.importers.base import as_list, from_cell

_IN_AN_EXPORT = jmespath.compile("(resourceSpans || resource_spans)[].[scopeSpans || scope_spans][][].spans[]")
_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d+)\.(?:tool_calls\.(\d+)\.)?(?:function\.)?(\w+)")
_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")


def _plain(value: Any) -> Any:
    """OTLP wraps each value in the name of its type, and lists a mapping's pairs."""
    if isinstance(value, list):
        return {pair["key"]: _plain(pair.get("value")) for pair in value}
    if not isinstance(value, dict) or len(value) != 1 or not (kind := next(iter(value))).endswith("Value"):
        return value
    if kind == "arrayValue":
        return list(map(_plain, value[kind].get("values", ())))
    if kind == "kvlistValue":
        return _plain(value[kind].get("values", []))
    return int(value[kind]) if kind == "intValue" else value[kind]


def spans_in(row: object) -> list[dict[str, Any]]:
    """A row may be a whole OTLP export, or one span as the SDK prints it."""
    if not isinstance(row, dict):
        return []
    is_a_span = "attributes" in row and not row.keys().isdisjoint(
        ("context", "traceId", "trace_id", "spanId", "span_id")
    )
    return [row] if is_a_span else _IN_AN_EXPORT.search(row) or []


def _from_parts(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    parts = message.get("parts", [{"type": "text", "content": message.get("content")}])
    for part in (part for part in parts if part.get("type") == "tool_call_response"):
        yield {"role": "tool", "tool_call_id": part.get("id"), "content": part.get("response", part.get("result"))}
    text = "\n".join(str(part["content"]) for part in parts if part.get("type") == "text" and part.get("content"))
    calls = [part for part in parts if part.get("type") == "tool_call"]
    if text or calls:
        yield {"role": message.get("role", "assistant"), "content": text, "tool_calls": calls}


def _from_numbered(attributes: dict[str, Any]) -> list[dict[str, Any]]:
    """`gen_ai.prompt.0.role` and the like, as older instrumentations write them."""
    found: dict[tuple[bool, int], dict[str, Any]] = {}
    for name, value in attributes.items():
        if parts := _NUMBERED.fullmatch(name):
            message = found.setdefault((parts[1] == "completion", int(parts[2])), {"calls": {}})
            (message["calls"].setdefault(parts[3], {}) if parts[3] else message)[parts[4]] = value
    return [found[key] | {"tool_calls": list(found[key]["calls"].values())} for key in sorted(found)]


def _from_events(events: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for event in events:
        if named := _EVENT.fullmatch(event.get("name", "")):
            body = _plain(event.get("attributes") or {})
            body = from_cell(body.get("gen_ai.event.content", body))
            yield {"role": named[1] or "assistant"} | from_cell(body.get("message", body))


def request_in(span: dict[str, Any]) -> dict[str, Any] | None:
    """None for a span that is no call to a model, or that was recorded without its content."""
    events = span.get("events") or []
    attributes = {name: v for one in (*events, span) for name, v in _plain(one.get("attributes") or {}).items()}
    system, given, made, tools = (
        as_list(from_cell(attributes.get(f"gen_ai.{name}")))
        for name in ("system_instructions", "input.messages", "output.messages", "tool.definitions")
    )
    parts = [part if isinstance(part, dict) else {"type": "text", "content": part} for part in system]
    chat = [one for message in ({"role": "system", "parts": parts}, *given, *made[:1]) for one in _from_parts(message)]
    chat = chat if given else _from_numbered(attributes) or list(_from_events(events))
    request = {"messages": chat, "tools": tools, "model": attributes.get("gen_ai.request.model")}
    return {"request": request} if chat else None
