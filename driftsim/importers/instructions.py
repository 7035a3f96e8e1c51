"""Instructions with no reference solution, such as the requests in a team's own logs."""

import re
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.records import Fact, Task
from driftsim.importers.base import Importer, OwnRow, Source, cleaned, from_cell, new_task
from driftsim.importers.columns import USUAL_NAMES
from driftsim.importers.services import given_service
from driftsim.text import english


def _background(fields: dict[str, Any]) -> list[Fact]:
    """Each field that holds one plain value is something that the user knows."""
    plain = {
        english.field_name(name): cleaned(str(v)) for name, v in fields.items() if isinstance(v, str | int | float)
    }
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
    fields = dict(data)
    if not isinstance(instruction := fields.pop("instruction", None), str):
        raise Rejected("the row is malformed: it has no instruction as text")
    if source.given.database:
        raise InputError(
            f"{source.path}: a database is given, but no column holds SQL. Name it with --column solution=NAME"
        )
    fields.pop("id", None)  # The row's own number is nothing that its sender knows.
    # In a log, a column named "facts" may hold anything. Only a list is taken for whole facts.
    listed = isinstance(from_cell(fields.get("facts")), list)
    row = OwnRow(
        instruction=instruction, system=fields.pop("system", None), facts=fields.pop("facts") if listed else []
    )
    environment, _, fixture = given_service(source) or ("none", None, None)
    facts = [*_background(fields), *row.facts]
    return new_task(instruction, source, line, environment=environment, fixture=fixture, system=row.system, facts=facts)


INSTRUCTIONS = Importer(
    "plain",
    f"one of {', '.join(USUAL_NAMES['instruction'].split())}",
    lambda fields: "instruction" in fields,
    _convert,
)
