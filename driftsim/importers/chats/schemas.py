"""Tool schemas for a log that has none, worked out from its calls."""

from collections.abc import Iterable
from typing import Any

from driftsim.core.records import Call

_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def _schema(seen: list[Any]) -> dict[str, Any]:
    kinds = {_TYPES.get(type(value)) for value in seen}
    if len(kinds) != 1 or not (kind := kinds.pop()):
        return {}
    if kind == "array":
        return {"type": kind, "items": _schema([item for items in seen for item in items])}
    if kind != "object":
        return {"type": kind}
    names = dict.fromkeys(name for fields in seen for name in fields)
    properties = {name: _schema([fields[name] for fields in seen if name in fields]) for name in names}
    required = [name for name in names if all(fields.get(name) is not None for fields in seen)]
    return {"type": kind, "properties": properties, "required": required}


def schemas_of(calls: Iterable[Call]) -> list[dict[str, Any]]:
    """An argument is required if every call has it."""
    seen: dict[str, list[Any]] = {}
    for call in calls:
        seen.setdefault(call.tool, []).append(call.arguments)
    return [{"name": name, "parameters": _schema(arguments)} for name, arguments in seen.items()]
