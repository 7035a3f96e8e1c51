"""driftsim's own task format: an instruction, its SQL and the database that it runs on."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fact, Fixture, Task
from driftsim.environments.sql.database import FILE_HEADER, split
from driftsim.environments.sql.environment import run_sql
from driftsim.importers.base import Importer, Source, field_name, fixture_of, new_task


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    instruction: str
    solution: list[str]
    database: str
    answer: list[str] | None = None
    facts: list[Fact] = []

    @field_validator("solution", "answer", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return value if value is None or isinstance(value, list) else [value] if value != "" else None


def _database(path: Path, source: Source) -> Fixture:
    if path not in source.fixtures:
        try:
            content = files.read_bytes(path)
            if content.startswith(FILE_HEADER):
                log = path.with_name(f"{path.name}-wal")
                if log.exists() and log.stat().st_size:
                    raise InputError(f"{path}: recent changes are still in {log.name}. Close what has it open")
                source.fixtures[path] = fixture_of(content, ".sqlite")
            else:
                source.fixtures[path] = fixture_of(files.decode(content, path).strip().encode(), ".sql")
        except InputError as error:
            raise Rejected(f"the database cannot be read: {error}") from None
    return source.fixtures[path]


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate({field_name(name): value for name, value in data.items()})
    queries = [query.strip(" \t\n;") for script in row.solution for query in split(script)]
    if not any(queries):
        raise Rejected("the solution is blank")
    return new_task(
        row.instruction,
        source,
        line,
        environment="sql",
        fixture=_database(source.path.parent / row.database.strip(), source),
        solution=tuple(run_sql(query) for query in queries if query),
        answer=row.answer,
        facts=[fact.model_copy(update={"hidden": False}) for fact in row.facts],
    )


NATIVE = Importer(
    "driftsim",
    "instruction, solution and database",
    lambda fields: "solution" in fields or {"instruction", "database"} <= fields,
    _convert,
)
