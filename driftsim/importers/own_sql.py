"""A user's own SQL tasks: an instruction, its SQL and the database that it runs on."""

from pathlib import Path
from typing import Any

from sqlglot import exp

from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.postgres import script
from driftsim.environments.sql import statements
from driftsim.environments.sql.backend import run_sql
from driftsim.environments.sqlite.database import split
from driftsim.importers.base import Importer, OwnRow, Source, Texts, new_task
from driftsim.importers.databases import environment_for, given_database, is_a_url, read_database


class _Row(OwnRow):
    solution: Texts
    alternatives: Texts = []
    database: str = ""
    evidence: str | None = None
    """What the agent must be told to read the data, as BIRD gives it."""


def _database(named: str, source: Source) -> Fixture:
    given = source.given.database
    if given and (is_a_url(given) or not (named and Path(given).is_dir())):
        return given_database(source)
    if is_a_url(named):
        raise Rejected("a task file cannot name a server: give its URL with --database")
    if not named:
        raise Rejected("it has SQL but no database: give --database, or a 'database' field")
    # Spider keeps its databases in `database`, and BIRD in `dev_databases`, beside the file of tasks.
    beside = source.shared("folders", lambda: sorted(source.path.parent.glob("*database*")))
    names = (named, f"{named}.sqlite", f"{named}.db", f"{named}/{named}.sqlite")
    choices = [
        folder / name for folder in ([Path(given)] if given else [source.path.parent, *beside]) for name in names
    ]
    path = next((path for path in choices if path.is_file()), choices[0])
    try:
        return source.shared(path, lambda: read_database(path))
    except InputError as error:
        raise Rejected(f"the database cannot be read: {error}") from None


def _queries(sql: str, dialect: str) -> list[str]:
    if dialect == "postgres":
        return [statement.sql for statement in script.statements(sql)]
    return [query for whole in split(sql) if (query := whole.strip(" \t\n;"))]


def _are_alternatives(queries: list[str], dialect: str) -> bool:
    """Reads that go by the same values are ways to answer. Steps towards one answer go by different ones."""
    if len(queries) < 2 or any(statements.is_risky(query, dialect) for query in queries):
        return False
    trees = [tree for query in queries for tree in statements.parse(query, dialect)]
    return len({frozenset(tree.find_all(exp.Literal)) for tree in trees}) == 1


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    fixture = _database(row.database.strip(), source)
    dialect = "postgres" if environment_for(fixture) == "postgres" else "sqlite"
    queries = [query for sql in row.solution for query in _queries(sql, dialect)]
    if not queries:
        raise Rejected("the solution is blank")
    alternatives = row.alternatives
    if _are_alternatives(queries, dialect):
        queries, alternatives = queries[:1], [*queries[1:], *alternatives]
    notes = f"Notes on the data: {row.evidence.strip()}" if row.evidence and row.evidence.strip() else None
    return new_task(
        row.instruction,
        source,
        line,
        environment=environment_for(fixture),
        fixture=fixture,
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
