"""The SQL backend on SQLite."""

import sqlite3
from collections.abc import Iterator

from sqlglot import exp

from driftsim.core.errors import Rejected
from driftsim.core.records import Fixture, Solution, Task
from driftsim.environments.base import Conditions
from driftsim.environments.sql import ordering, statements
from driftsim.environments.sql.backend import SqlBackend, queries_of, run_sql
from driftsim.environments.sql.database import QueryError
from driftsim.environments.sql.environment import SqlEnvironment, sql_tools
from driftsim.environments.sql.states import BY_CHANCE
from driftsim.environments.sqlite.by_value import sort_by_value
from driftsim.environments.sqlite.database import SqliteDatabase
from driftsim.environments.sqlite.states import SqliteStates

_QUICK_BYTES = 2**20


class SqliteEnvironment(SqlEnvironment):
    @property
    def memory(self) -> int:
        return self._copy.size if isinstance(self._copy, SqliteDatabase) else 0

    def set_aside(self) -> None:
        """The copy is made again from its SQL when it is next needed, unless chance had a part in it."""
        schema = self._states.start.run("SELECT sql FROM sqlite_master").rows
        if self._copy and not BY_CHANCE.search(f"{self._writes} {schema}"):
            self._copy.close()
            self._copy = None


class SqliteBackend(SqlBackend):
    tools = sql_tools("SQLite")
    runs_the_agents_code = True

    def __init__(self, fixture: Fixture) -> None:
        try:
            super().__init__(SqliteStates(SqliteDatabase.image_of(fixture.content)))
        except (QueryError, sqlite3.Error) as error:
            hint = ". A script for PostgreSQL needs the suffix .pgsql" * ("syntax error" in str(error))
            raise Rejected(f"the database cannot be loaded: {error}{hint}") from None
        self.slow = len(fixture.content) > _QUICK_BYTES

    def open(self, conditions: Conditions) -> SqliteEnvironment:
        return SqliteEnvironment(self._states, self.tools, self._answer_keys)

    def _with_plain_strings(self, query: str) -> str:
        """SQLite takes "Leeds" for a string when no column has that name."""
        trees = statements.parse(query)
        names = {column.name.lower() for table in self.schema.values() for column in table.columns}
        names |= {alias.alias.lower() for tree in trees for alias in tree.find_all(exp.Alias)}
        columns = [column for tree in trees for column in tree.find_all(exp.Column) if f'"{column.name}"' in query]
        strings = [one for one in columns if one.name.lower() not in names and one.find_ancestor(exp.Predicate)]
        for column in strings:
            column.replace(exp.Literal.string(column.name))
        return "; ".join(tree.sql("sqlite") for tree in trees) if strings else query

    def prepared(self, task: Task, seed: int) -> Task:
        solution = tuple(run_sql(self._with_plain_strings(query)) for query in queries_of(task.solution))
        return super().prepared(task, seed).model_copy(update={"solution": solution})

    def other_solutions(self, task: Task) -> Iterator[tuple[str, Solution]]:
        yield from super().other_solutions(task)
        trees = self._places(queries_of(task.solution))[0]
        if any(tree.find(exp.Order, exp.Max, exp.Min) for tree in trees):
            by_value = ordering.edited(trees, sort_by_value, "sqlite")
            yield "numbers or dates are sorted as text", tuple(map(run_sql, by_value))
