"""StableToolBench: a query and the APIs that it needs, with no reference arguments."""

import json
import re
from typing import Any

from pydantic import Field

from driftsim.core.errors import Rejected
from driftsim.core.records import Task
from driftsim.importers.base import Importer, Part, Source, new_task
from driftsim.importers.services import service_from, solved_by
from driftsim.text import values

_TYPES = {"number": "number", "integer": "number", "boolean": "boolean", "array": "array", "object": "object"}
_EMPTY = {"string": "x", "number": 1, "boolean": True, "array": [], "object": {}}
_RETURNED = {"int": "integer", "float": "number", "bool": "boolean"}


class _Parameter(Part):
    name: str
    type: str = ""
    description: str | None = ""
    default: Any = ""
    """In this set, it is an example."""

    @property
    def kind(self) -> str:
        return _TYPES.get(self.type.lower(), "string")

    @property
    def example(self) -> Any:
        """None if there is none of the right type."""
        text = self.default if isinstance(self.default, str) else json.dumps(self.default)
        if self.kind == "string":
            return text.strip() or None
        try:
            value = json.loads(text.lower() if self.kind == "boolean" else text)
        except (ValueError, RecursionError):
            return None
        return (
            value if type(value) is type(_EMPTY[self.kind]) or (self.kind, type(value)) == ("number", float) else None
        )


class _Api(Part):
    tool_name: str
    api_name: str
    api_description: str | None = ""
    required_parameters: list[_Parameter] = []
    optional_parameters: list[_Parameter] = []
    method: str = "GET"
    template_response: Any = None


class _Row(Part):
    query: str
    api_list: list[_Api]
    relevant: list[tuple[str, str]] = Field(alias="relevant APIs")


def _returns(template: Any) -> dict[str, Any]:
    if isinstance(template, dict):
        parts = {name: _returns(part) for name, part in template.items() if name != "_list_length"}
        return {"type": "object", "properties": parts}
    if isinstance(template, list):
        return {"type": "array", "items": _returns(template[0] if template else "str")}
    return {"type": _RETURNED.get(str(template), "string")}


def _name(api: _Api, taken: list[str]) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", f"{api.api_name} for {api.tool_name}".lower()).strip("_")[:60]
    return f"{name}_{len(taken)}" if name in taken else name


def _tool(api: _Api, name: str) -> dict[str, Any]:
    properties = {
        p.name: {"type": p.kind, "description": p.description or ""}
        for p in (*api.required_parameters, *api.optional_parameters)
    }
    required = list(dict.fromkeys(parameter.name for parameter in api.required_parameters))
    return {
        "name": name,
        "description": (api.api_description or "").strip(),
        "parameters": {"type": "object", "properties": properties, "required": required},
        "returns": _returns(api.template_response) if isinstance(api.template_response, dict) else None,
        "risky": False if api.method.upper() == "GET" else None,
    }


def _is_quoted(example: Any, query: str) -> bool:
    """Whether the query gives the documented example, which it was often written from. "1" proves nothing."""
    telling = isinstance(example, str | int | float) and not isinstance(example, bool) and len(str(example)) > 2
    return telling and bool(values.find(query, str(example)))


def _arguments(api: _Api, query: str) -> dict[str, Any]:
    arguments: dict[str, Any] = {p.name: {"example": _EMPTY[p.kind]} for p in api.optional_parameters}
    for parameter in api.required_parameters:
        example = _EMPTY[parameter.kind] if parameter.example is None else parameter.example
        arguments[parameter.name] = example if _is_quoted(parameter.example, query) else {"example": example}
    return arguments


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    names: list[str] = []
    for api in row.api_list:
        names.append(_name(api, names))
    service, fixture = service_from({"tools": list(map(_tool, row.api_list, names))}, wary=False)
    listed = {(api.tool_name, api.api_name): (name, api) for name, api in zip(names, row.api_list, strict=True)}
    if missing := [api for api in row.relevant if api not in listed]:
        raise Rejected(f"the solution calls a tool that is not listed: {missing[0][1]}")
    wanted = [(listed[key][0], _arguments(listed[key][1], row.query)) for key in dict.fromkeys(row.relevant)]
    solution, check = solved_by(service, wanted)
    return new_task(
        row.query,
        source,
        line,
        environment="service",
        fixture=fixture,
        solution=solution,
        check=check,
        graded_by="tool_choice",
    )


STABLETOOLBENCH = Importer(
    "StableToolBench", "query and api_list", lambda fields: {"query", "api_list"} <= fields, _convert, renames=False
)
