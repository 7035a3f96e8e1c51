"""A user's own tool-calling tasks: an instruction and the calls that it expects."""

import ast
import json
import math
import re
from typing import Any

from driftsim.core import files, tables, yaml_text
from driftsim.core.errors import Rejected
from driftsim.core.records import Task
from driftsim.environments.calls import expected
from driftsim.environments.calls.backend import Service
from driftsim.environments.calls.tools import Tool
from driftsim.importers.base import Importer, OwnRow, Source, as_list, from_cell, new_task
from driftsim.importers.services import Wanted, given_service, service_from, solved_by, tool_of

_FORMS = 'a call is {"name": ..., "arguments": {...}}, or name(argument=value)'


def _as_python(text: str) -> list[dict[str, Any]]:
    """`refund(order="A-1")`. It is parsed, and never run."""
    calls = []
    try:
        for statement in ast.parse(text.strip()).body:
            value = statement.value if isinstance(statement, ast.Expr) else None
            for call in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
                if not isinstance(call, ast.Call) or call.args:
                    raise ValueError
                arguments = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
                calls.append({"name": ast.unparse(call.func), "arguments": json.dumps(arguments)})
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Rejected(f"the row is malformed: {_FORMS}") from None
    return calls


def _as_the_schema_has_it(value: Any, tool: Tool, path: expected.Path) -> Any:
    """YAML and tables do not say whether 007 is a number. The schema does."""
    if expected.is_choice(value):
        return yaml_text.typed(value) | {
            "any_of": [_as_the_schema_has_it(part, tool, path) for part in value["any_of"]]
        }
    if expected.is_free(value):
        return {"example": _as_the_schema_has_it(value["example"], tool, path)}
    if isinstance(value, dict):
        return {str(name): _as_the_schema_has_it(part, tool, [*path, name]) for name, part in value.items()}
    if isinstance(value, list):
        return [_as_the_schema_has_it(part, tool, [*path, at]) for at, part in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        raise Rejected(f"the row is malformed: the argument {path[0]} is {value}")
    kind = tool.schema_at(path).get("type")
    if kind in ("number", "integer", "boolean") and isinstance(value, str):
        return yaml_text.typed(yaml_text.Unquoted(value.strip()))
    return str(value) if kind == "string" and value is not None else yaml_text.typed(value)


def _wanted(given: object, service: Service) -> list[Wanted]:
    is_python = isinstance(given, str) and re.match(r"\s*\[?\s*[\w.]+\(", given)
    wanted = []
    for item in as_list(given if is_python else from_cell(given)):
        for call in _as_python(item) if isinstance(item, str) else [item]:
            call = call["function"] if isinstance(call, dict) and isinstance(call.get("function"), dict) else call
            if not isinstance(call, dict) or not isinstance(name := call.get("name") or call.get("tool"), str):
                raise Rejected(f"the row is malformed: {_FORMS}")
            arguments = from_cell(
                next((call[k] for k in ("arguments", "args", "input", "parameters") if call.get(k)), {})
            )
            if not isinstance(arguments, dict):
                raise Rejected(f"the row is malformed: {_FORMS}")
            wanted.append((name, _as_the_schema_has_it(arguments, tool_of(service, name), [])))
    return wanted


def _from_messages(data: dict[str, Any]) -> dict[str, Any]:
    """A conversation in OpenAI's format gives its first request, and the calls that follow it."""
    fields: dict[str, Any] = {"calls": []}
    for message in (m for m in as_list(from_cell(data.get("messages"))) if isinstance(m, dict)):
        if message.get("role") == "user" and "instruction" in fields:
            if not fields["calls"]:
                raise Rejected("the calls follow a later message: a task is one request")
            break
        if field := {"user": "instruction", "system": "system", "developer": "system"}.get(str(message.get("role"))):
            parts = as_list(message.get("content"))
            fields[field] = "\n".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in parts)
        fields["calls"] += as_list(message.get("tool_calls"))
    return fields


def _for_the_check(data: dict[str, Any], source: Source) -> Any:
    """A table's cells are all text, so those that spell JSON are read as JSON."""
    if source.path.suffix.lower() in tables.SUFFIXES:
        cells = {name: files.parse_json(cell, 1) for name, cell in data.items()}
        return {
            name: data[name] if cell.problem or files.too_deep(cell.data) else cell.data for name, cell in cells.items()
        }
    return yaml_text.typed(data)


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    fields = _from_messages(data) | ({"calls": data["solution"]} if "solution" in data else {}) | data
    row = OwnRow.model_validate(fields)
    if fields.get("tools") and not source.given.functions:
        parts = repr([fields.get(name) for name in ("tools", "state", "responses")])
        environment, (service, fixture) = "service", source.shared(parts, lambda: service_from(fields))
    elif given := given_service(source):
        environment, service, fixture = given
    else:
        raise Rejected("it has calls but no tools: give --tools or --environment, or a 'tools' field")
    solution, check = solved_by(service, _wanted(fields["calls"], service))
    functions = environment == "functions"
    return new_task(
        row.instruction,
        source,
        line,
        environment=environment,
        fixture=fixture,
        solution=solution,
        answer=row.answer if functions else (),
        check=check | ({"row": _for_the_check(data, source)} if functions else {}),
        system=row.system,
        facts=row.facts,
    )


OWN_CALLS = Importer(
    "tool-calling",
    "instruction, calls and tools",
    lambda fields: "calls" in fields or {"messages", "tools"} <= fields or {"solution", "tools"} <= fields,
    _convert,
)
