"""Tool schemas in the forms that people have them, and the task that expects certain calls to those tools."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Call, Fixture, Solution
from driftsim.environments.calls import expected
from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.tools import Tool
from driftsim.importers.base import Source, as_list, from_cell

Wanted = tuple[str, dict[str, Any]]
"""A tool's name, and its expected arguments."""

_TYPES = {
    "dict": "object", "float": "number", "tuple": "array", "list": "array", "str": "string", "int": "integer",
    "bool": "boolean",
}  # fmt: skip
_SCHEMAS_BY_NAME = ("properties", "$defs", "definitions")


def tool_name(name: object) -> str:
    """As providers take it: `math.factorial` is `math_factorial`."""
    return re.sub(r"[^a-zA-Z0-9_-]+", "_", str(name).strip())[:64]


def json_schema(schema: Any) -> Any:
    """The schema with Python's names for types put right."""
    if not isinstance(schema, dict):
        return list(map(json_schema, schema)) if isinstance(schema, list) else schema
    made = dict(schema)
    if isinstance(kind := made.get("type"), str):
        made["type"] = _TYPES.get(kind.lower(), kind.lower())
    if made.get("type") == "any":
        del made["type"]
    made |= {key: json_schema(made[key]) for key in ("items", "anyOf") if key in made}
    for key in (key for key in _SCHEMAS_BY_NAME if isinstance(made.get(key), dict)):
        made[key] = {name: json_schema(part) for name, part in made[key].items()}
    return made


def _tool(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    tool = given | given["function"] if isinstance(given.get("function"), dict) else dict(given)
    schema = tool.get("parameters") or tool.get("input_schema") or tool.get("inputSchema") or {}
    named = {"name": tool_name(tool["name"])} if "name" in tool else {}
    return tool | named | {"parameters": json_schema(schema), "description": tool.get("description") or ""}


def service_from(fields: dict[str, Any], *, wary: bool = True) -> tuple[Service, Fixture]:
    """From `tools`, and any `state` and `responses`. If `wary`, a tool is risky unless it says that it only looks."""
    parts = {name: files.typed(from_cell(fields[name])) for name in ("state", "responses") if fields.get(name)}
    tools = as_list(files.typed(from_cell(fields.get("tools"))))
    service = Service.model_validate(parts | {"tools": list(map(_tool, tools))})
    for tool in (tool for tool in service.tools if wary and tool.risky is None and not tool.says_it_looks):
        tool.risky = True
    if repeated := [name for name, count in Counter(tool.name for tool in service.tools).items() if count > 1]:
        raise Rejected(f"two tools have the same name: {repeated[0]}")
    return service, Fixture.of_json(service.model_dump(exclude_defaults=True))


def _from_file(source: Source) -> tuple[Service, Fixture]:
    path = source.given.tools
    assert path
    rows = files.read_rows(path, under="no list")
    try:
        for row in rows:
            if row.problem or files.too_deep(row.data):
                raise Rejected(row.problem or f"it is nested over the limit of {files.MAX_DEPTH} levels")
        whole = rows[0].data if len(rows) == 1 and isinstance(rows[0].data, dict) else {}
        return service_from(whole if "tools" in whole else {"tools": [row.data for row in rows]})
    except ValidationError as error:
        raise InputError(f"{path}: {describe_invalid(error)}") from None
    except Rejected as error:
        raise InputError(f"{path}: {error}") from None


def given_service(source: Source) -> tuple[str, Service, Fixture] | None:
    """The environment that the options give, with its name."""
    if fixture := source.given.functions:
        return "functions", source.shared(fixture, lambda: Service.model_validate_json(fixture.content)), fixture
    return ("service", *source.shared("tools", lambda: _from_file(source))) if source.given.tools else None


def tool_of(service: Service, name: str) -> Tool:
    tool = next((tool for tool in service.tools if tool.name == tool_name(name)), None)
    if tool is None:
        raise Rejected(f"the solution calls a tool that is not listed: {name[:100]}")
    return tool


def solved_by(service: Service, wanted: Sequence[Wanted]) -> tuple[Solution, dict[str, Any]]:
    """A task's `solution` and `check`."""
    if not wanted:
        raise Rejected("the solution is blank")
    tools = [(tool_of(service, name), arguments) for name, arguments in wanted]
    calls = tuple(Call(tool=tool.name, arguments=expected.first_of(arguments, tool, [])) for tool, arguments in tools)
    return calls, {"arguments": [arguments for _, arguments in wanted]}
