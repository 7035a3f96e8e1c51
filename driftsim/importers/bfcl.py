"""The Berkeley Function Calling Leaderboard's single-turn sets, with their `possible_answer` files."""

from typing import Any

from pydantic import Field, TypeAdapter

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.calls import expected
from driftsim.environments.calls.tools import Tool
from driftsim.importers.base import Importer, Part, Source, new_task
from driftsim.importers.services import service_from, solved_by, tool_of

ANSWERS = "possible_answer"
_CALLS = TypeAdapter(list[dict[str, dict[str, list[Any]]]])


class _Message(Part):
    role: str
    content: str


class _Row(Part):
    id: str
    question: list[list[_Message]] = Field(min_length=1)
    function: list[dict[str, Any]]
    ground_truth: Any = None


def _answers(source: Source) -> dict[str, Any]:
    path = source.path.parent / ANSWERS / source.path.name
    if not path.is_file():
        raise InputError(f"{source.path}: BFCL's accepted answers are missing. They belong at {path}")
    rows = (row.data for row in files.read_rows(path, under="tasks") if isinstance(row.data, dict))
    return {str(row.get("id")): row.get("ground_truth") for row in rows if not files.too_deep(row)}


def _value(value: Any, tool: Tool, path: expected.Path) -> Any:
    """Inside an object, each field has a list of accepted values again."""
    if isinstance(value, dict):
        return {
            name: _choice(part, tool, [*path, name]) if isinstance(part, list) else _value(part, tool, [*path, name])
            for name, part in value.items()
        }
    return [_value(part, tool, [*path, at]) for at, part in enumerate(value)] if isinstance(value, list) else value


def _choice(accepted: list[Any], tool: Tool, path: expected.Path) -> dict[str, Any]:
    values = [_value(value, tool, path) for value in accepted if value != "" and value is not None]
    return {"any_of": values if accepted else [[]], "optional": len(values) < len(accepted) or not accepted}


def _take_what_is_listed(tool: Tool, listed: dict[str, list[Any]]) -> None:
    """Some accepted answers do not fit their own tool's schema."""
    for name, accepted in listed.items():
        for value in (
            None if one == "" else expected.first_of(_value(one, tool, [name]), tool, [name]) for one in accepted
        ):
            if tool.refuses(name, value):
                tool.also_takes.setdefault(name, []).append(value)


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    said = {role: [m.content for m in row.question[0] if m.role == role] for role in ("user", "system")}
    if len(row.question) > 1 or len(said["user"]) != 1:
        raise Rejected("it has several turns: a task is one request")
    if (truth := row.ground_truth or source.shared(ANSWERS, lambda: _answers(source)).get(row.id)) is None:
        raise Rejected(f"it has no accepted answer: {row.id} is not in {ANSWERS}")
    service, _ = service_from({"tools": row.function}, wary=False)
    calls = [pair for call in _CALLS.validate_python(truth) for pair in call.items()]
    for tool in service.tools:
        tool.lenient = True
    for name, given in calls:
        _take_what_is_listed(tool_of(service, name), given)
    solution, check = solved_by(service, [(name, _value(given, tool_of(service, name), [])) for name, given in calls])
    return new_task(
        said["user"][0],
        source,
        line,
        environment="service",
        fixture=Fixture.of_json(service.model_dump(exclude_defaults=True)),
        solution=solution,
        check=check,
        system="\n\n".join(said["system"]),
    )


BFCL = Importer(
    "BFCL", "question and function", lambda fields: {"question", "function"} <= fields, _convert, renames=False
)
