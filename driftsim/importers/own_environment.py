"""Tasks on a plug-in's environment: an instruction, the state that it starts from, and the calls that solve it."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from driftsim.core import yaml_text
from driftsim.core.errors import Rejected
from driftsim.core.plugins import added
from driftsim.core.records import Call, Fixture, Task
from driftsim.importers.base import Importer, OwnRow, Source, as_list, from_cell, new_task


class _Row(OwnRow):
    environment: str
    state: Annotated[Any, BeforeValidator(lambda value: yaml_text.typed(from_cell(value)))]
    calls: Annotated[tuple[Call, ...], BeforeValidator(lambda value: as_list(yaml_text.typed(from_cell(value))))] = ()


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    if row.environment not in added("environment"):
        raise Rejected(f"no plug-in adds its environment: '{row.environment[:80]}'")
    rest: Any = {name: getattr(row, name) for name in ("environment", "answer", "system", "facts")}
    return new_task(row.instruction, source, line, fixture=Fixture.of_json(row.state), solution=row.calls, **rest)


def _recognises(fields: set[str]) -> bool:
    return {"instruction", "environment", "state"} <= fields and "tools" not in fields and bool(added("environment"))


OWN_ENVIRONMENT = Importer("plug-in", "instruction, environment and state", _recognises, _convert, renames=False)
