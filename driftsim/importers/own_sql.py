"""A user's own SQL tasks: an instruction, its SQL and the database that it runs on."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.sql.database import FILE_HEADER, split
from driftsim.environments.sql.environment import run_sql
from driftsim.importers.base import Importer, OwnRow, Source, Texts, new_task


class _Row(OwnRow):
    solution: Texts
    database: str = ""


def _with_its_log(path: Path, log: Path) -> bytes:
    """Recent changes may still be in the write-ahead log. Only a copy is opened, since opening can write."""
    with tempfile.TemporaryDirectory() as scratch:
        for original in (path, log):
            shutil.copyfile(original, Path(scratch, original.name))
        try:
            with closing(sqlite3.connect(Path(scratch, path.name))) as connection:
                return connection.serialize()
        except sqlite3.Error as error:
            raise InputError(f"{path}: {error}") from None


def _read_database(path: Path) -> Fixture:
    content = files.read_bytes(path)
    if not content.startswith(FILE_HEADER):
        return Fixture.of(files.decode(content, path).strip().encode(), ".sql")
    log = path.with_name(f"{path.name}-wal")
    return Fixture.of(_with_its_log(path, log) if log.exists() and log.stat().st_size else content, ".sqlite")


def _database(named: str, source: Source) -> Fixture:
    given = source.given.database
    if given and not (given.is_dir() and named):
        return source.shared(given, lambda: _read_database(given))
    if not named:
        raise Rejected("it has SQL but no database: give --database, or a 'database' field")
    folder = given or source.path.parent
    choices = [folder / name for name in (named, f"{named}.sqlite", f"{named}.db", f"{named}/{named}.sqlite")]
    path = next((path for path in choices if path.is_file()), choices[0])
    try:
        return source.shared(path, lambda: _read_database(path))
    except InputError as error:
        raise Rejected(f"the database cannot be read: {error}") from None


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    queries = [query.strip(" \t\n;") for script in row.solution for query in split(script)]
    if not any(queries):
        raise Rejected("the solution is blank")
    return new_task(
        row.instruction,
        source,
        line,
        environment="sql",
        fixture=_database(row.database.strip(), source),
        solution=tuple(run_sql(query) for query in queries if query),
        answer=row.answer,
        system=row.system,
        facts=row.facts,
    )


OWN_SQL = Importer(
    "SQL",
    "instruction, solution and database",
    lambda fields: "solution" in fields or {"instruction", "database"} <= fields,
    _convert,
)
