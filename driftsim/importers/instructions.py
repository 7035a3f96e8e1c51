"""Instructions with no reference solution, such as the requests in a team's own logs."""

import re
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from driftsim.core import english, files
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Fact, Task
from driftsim.importers.base import INSTRUCTION_FIELDS, Importer, Source, field_name, new_task

_SOLUTION_FIELDS = ("sql", "reference_sql", "gold_sql", "reference_solution")


def _background(fields: dict[str, Any]) -> list[Fact]:
    """Each field that holds one plain value is something that the user knows."""
    plain = {field_name(name): str(v).strip() for name, v in fields.items() if isinstance(v, str | int | float)}
    return [
        Fact(name=name, description=english.spoken(name), value=value, hidden=False)
        for name, value in plain.items()
        if name and value and not re.fullmatch(r"(?i)n/?a|null|none", value)
    ]


def read_profile(path: Path) -> list[Fact]:
    """Background facts for every task: a mapping of names to values, or a list of whole facts."""
    data = files.read_yaml(path)
    if isinstance(data, dict) and all(isinstance(value, str) for value in data.values()):
        return _background(data)
    try:
        return [fact.model_copy(update={"hidden": False}) for fact in TypeAdapter(list[Fact]).validate_python(data)]
    except ValidationError as error:
        raise InputError(
            f"{path}: a profile maps names to single values, or lists facts. {describe_invalid(error)}"
        ) from None


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    fields = {field_name(name): value for name, value in data.items()}
    if misnamed := [name for name in _SOLUTION_FIELDS if name in fields]:
        raise Rejected(f"the field '{misnamed[0]}' looks like a solution: name it 'solution', and add 'database'")
    instruction = fields.pop(next((name for name in INSTRUCTION_FIELDS if name in fields), ""), None)
    if not isinstance(instruction, str):
        raise Rejected("the row is malformed: it has no instruction as text")
    fields.pop("id", None)  # The row's own number is nothing that its sender knows.
    return new_task(instruction, source, line, environment="none", facts=_background(fields))


INSTRUCTIONS = Importer(
    "instructions",
    f"one of {', '.join(INSTRUCTION_FIELDS)}",
    lambda fields: not fields.isdisjoint(INSTRUCTION_FIELDS),
    _convert,
)
