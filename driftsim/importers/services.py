"""Tool schemas in the forms that people have them, and the task that expects certain calls to those tools."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from driftsim.core import files, remote, yaml_text
from driftsim.core.background import blocking
from driftsim.core.errors import InputError, ProviderError, Rejected, describe_invalid
from driftsim.core.records import Call, Fixture, Solution
from driftsim.environments.calls import expected
from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.tools import Tool
from driftsim.environments.service import mcp_client
from driftsim.importers import openapi
from driftsim.importers.base import Source, as_list, from_cell

Wanted = tuple[str, dict[str, Any]]
"""A tool's name, and its expected arguments."""

_TYPES = {
    "dict": "object", "float": "number", "tuple": "array", "list": "array", "str": "string", "int": "integer",
    "bool": "boolean",
}  # fmt: skip
_LISTING_SECONDS = 60
_A_DOCUMENT = re.compile(r"(?i)(?:json|ya?ml|api-docs|openapi|schema)/?$")
"""Any other address is taken for an MCP server's."""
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
    parts = {name: yaml_text.typed(from_cell(fields[name])) for name in ("state", "responses") if fields.get(name)}
    tools = as_list(yaml_text.typed(from_cell(fields.get("tools"))))
    service = Service.model_validate(parts | {"tools": list(map(_tool, tools))})
    for tool in (tool for tool in service.tools if wary and tool.risky is None and not tool.says_it_looks):
        tool.risky = True
    if repeated := [name for name, count in Counter(tool.name for tool in service.tools).items() if count > 1]:
        raise Rejected(f"two tools have the same name: {repeated[0]}")
    return service, Fixture.of_json(service.model_dump(exclude_defaults=True))


def _fetched(url: str) -> files.Row:
    try:
        status, _, text = blocking(remote.send("GET", url, remote.TOOL_HEADERS, _LISTING_SECONDS))
    except ProviderError as error:
        raise InputError(str(error)) from None
    if status != 200:
        raise Rejected(f"the server answered with status {status}")
    if text.lstrip().startswith(("{", "[")):
        return files.parse_json(text, 1)
    return files.Row(1, yaml_text.parse_yaml(text, Path(remote.without_secrets(url))))


def _described(given: str | Path) -> dict[str, Any]:
    """`tools`, and whatever else a file gives beside them."""
    if remote.is_a_url(given) and _A_DOCUMENT.search(remote.without_secrets(str(given))):
        rows = [_fetched(str(given))]
    elif mcp_client.is_a_server(given):
        return {"tools": blocking(mcp_client.listed_tools(str(given), _LISTING_SECONDS))}
    else:
        rows = files.read_rows(Path(given), under="no list")
    for row in rows:
        if row.problem or files.too_deep(row.data):
            raise Rejected(row.problem or f"it is nested over the limit of {yaml_text.MAX_DEPTH} levels")
    whole = rows[0].data if len(rows) == 1 and isinstance(rows[0].data, dict) else {}
    if openapi.is_openapi(whole):
        return {"tools": list(openapi.tools_in(yaml_text.typed(whole)))}
    return whole if "tools" in whole else {"tools": [row.data for row in rows]}


def read_service(given: str | Path) -> tuple[Service, Fixture]:
    """From a file of schemas, an OpenAPI file or its URL, or an MCP server."""
    name = remote.without_secrets(str(given)) if remote.is_a_url(given) else given
    try:
        service, fixture = service_from(_described(given))
    except ValidationError as error:
        raise InputError(f"{name}: {describe_invalid(error)}") from None
    except Rejected as error:
        raise InputError(f"{name}: {error}") from None
    if not service.tools:
        raise InputError(f"{name}: it has no tools")
    return service, fixture


def given_service(source: Source) -> tuple[str, Service, Fixture] | None:
    """The environment that the options give, with its name."""
    if fixture := source.given.functions:
        return "functions", source.shared(fixture, lambda: Service.model_validate_json(fixture.content)), fixture
    tools = source.given.tools
    return ("service", *source.shared("tools", lambda: read_service(tools))) if tools else None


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
