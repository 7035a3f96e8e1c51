"""A user's own SQL tasks: an instruction, its SQL and the database that it runs on."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlglot import exp

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.sql import statements
from driftsim.environments.sql.backend import run_sql
from driftsim.environments.sql.database import FILE_HEADER, split
from driftsim.importers.base import Importer, OwnRow, Source, Texts, new_task


class _Row(OwnRow):
    solution: Texts
    alternatives: Texts = []
    database: str = ""
    evidence: str | None = None
    """What the agent must be told to read the data, as BIRD gives it."""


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
    # Spider keeps its databases in `database`, and BIRD in `dev_databases`, beside the file of tasks.
    beside = source.shared("folders", lambda: sorted(source.path.parent.glob("*database*")))
    names = (named, f"{named}.sqlite", f"{named}.db", f"{named}/{named}.sqlite")
    choices = [folder / name for folder in ([given] if given else [source.path.parent, *beside]) for name in names]
    path = next((path for path in choices if path.is_file()), choices[0])
    try:
        return source.shared(path, lambda: _read_database(path))
    except InputError as error:
        raise Rejected(f"the database cannot be read: {error}") from None


def _are_alternatives(queries: list[str]) -> bool:
    """Reads that go by the same values are ways to answer. Steps towards one answer go by different ones."""
    if len(queries) < 2 or any(map(statements.is_risky, queries)):
        return False
    trees = [tree for query in queries for tree in statements.parse(query)]
    return len({frozenset(tree.find_all(exp.Literal)) for tree in trees}) == 1


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    queries = [query for script in row.solution for whole in split(script) if (query := whole.strip(" \t\n;"))]
    if not queries:
        raise Rejected("the solution is blank")
    alternatives = row.alternatives
    if _are_alternatives(queries):
        queries, alternatives = queries[:1], [*queries[1:], *alternatives]
    notes = f"Notes on the data: {row.evidence.strip()}" if row.evidence and row.evidence.strip() else None
    return new_task(
        row.instruction,
        source,
        line,
        environment="sql",
        fixture=_database(row.database.strip(), source),
        solution=tuple(map(run_sql, queries)),
        answer=row.answer,
        check={"alternatives": alternatives} if alternatives else None,
        system="\n\n".join(filter(None, (row.system, notes))),
        facts=row.facts,
    )


OWN_SQL = Importer(
    "SQL",
    "instruction, solution and database",
    lambda fields: "solution" in fields or {"instruction", "database"} <= fields,
    _convert,
)
