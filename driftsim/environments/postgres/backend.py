"""The SQL backend on PostgreSQL."""

import json
import weakref
from collections.abc import Callable

from driftsim.core.errors import InputError
from driftsim.core.records import Fixture
from driftsim.core.seeds import digest
from driftsim.environments.base import Conditions
from driftsim.environments.postgres.database import PostgresDatabase, plain_number
from driftsim.environments.postgres.server import server
from driftsim.environments.postgres.template import Template, load
from driftsim.environments.sql.backend import SqlBackend
from driftsim.environments.sql.changes import Difference, Row
from driftsim.environments.sql.database import Database, QueryError
from driftsim.environments.sql.environment import SqlEnvironment, sql_tools
from driftsim.environments.sql.states import States, T

_SPARE_ROWS = 5_000


def _cells(row: str) -> Row:
    cells = json.loads(row, parse_float=plain_number).values()
    return tuple(json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict | list) else cell for cell in cells)


class PostgresStates(States[PostgresDatabase]):
    def __init__(self, template: Template) -> None:
        super().__init__(start := PostgresDatabase(template, read_only=True))
        self.template, self._names = template, start.names_by_oid()
        weakref.finalize(self, start.close).atexit = False
        weakref.finalize(self, template.server.drop, template.name).atexit = False

    def new_copy(self) -> PostgresDatabase:
        return PostgresDatabase(self.template)

    def read(self, work: Callable[[Database], T]) -> T:
        with self.start.another_connection() as own:
            return work(own)

    def may_write(self, query: str) -> bool:
        return super().may_write(query) or self.template.calls_a_writer(query)

    def difference(self, database: PostgresDatabase, *, most: int | None = None) -> Difference | None:
        enough = None if most is None else 2 * most + _SPARE_ROWS
        rows = database.ask("SELECT * FROM driftsim.difference(%s)", enough)
        if len(rows) == enough:
            return None
        # Each copy has a role of its own, whose name an audit table may hold.
        return {
            (self._names.get(int(table), "pg_class"), _cells(row.replace(database.role, "agent"))): count
            for table, row, count in rows
        }


class PostgresEnvironment(SqlEnvironment):
    def database_url(self) -> str:
        """For an agent that connects by itself."""
        database = self._own_copy()
        assert isinstance(database, PostgresDatabase)
        # We do not see its SQL, so no verdict on another episode that ran the same SQL of ours may stand for it.
        self._writes += (f"-- {digest(database.role)}",)
        return database.shared()


class PostgresBackend(SqlBackend):
    tools = sql_tools("PostgreSQL")
    slow = True

    def __init__(self, fixture: Fixture) -> None:
        try:
            self._template = load(server(), fixture.content.decode())
            super().__init__(PostgresStates(self._template))
        except QueryError as error:
            raise InputError(f"the database cannot be loaded: {error}") from None

    def open(self, conditions: Conditions) -> PostgresEnvironment:
        return PostgresEnvironment(self._states, self.tools, self._answer_keys)

    def changes_something(self, query: str) -> bool:
        return super().changes_something(query) or self._template.calls_a_writer(query)
