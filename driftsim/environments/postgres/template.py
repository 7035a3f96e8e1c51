"""Loading a dump into the database that every copy is made from."""

import re
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import psycopg

from driftsim.environments.postgres import script
from driftsim.environments.postgres.server import Server
from driftsim.environments.sql.database import QueryError

_SCHEMAS = """SELECT quote_ident(nspname) FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$|driftsim$)'
ORDER BY nspname <> 'public', nspname"""
_WRITERS = r"""SELECT proname FROM pg_proc WHERE proowner = to_regrole(current_user) AND provolatile = 'v'
AND coalesce(nullif(prosrc, ''), 'execute') ~* '\m(insert|update|delete|truncate|merge|perform|execute|call)\M'"""


@dataclass(frozen=True)
class Template:
    server: Server
    name: str
    search_path: str
    size: int
    largest_cell: int
    """At most. The server compresses long cells, so `size` does not bound them."""
    writers: tuple[str, ...]
    """The database's own functions that change something, so that even a SELECT can."""

    def calls_a_writer(self, sql: str) -> bool:
        called = {name.lower() for name in re.findall(r'(\w+)"?\s*\(', sql)}
        return not called.isdisjoint(["nextval", "setval", *map(str.lower, self.writers)])


def _restore(connection: psycopg.Connection[Any], statement: script.Statement) -> None:
    sql, rows = statement
    try:
        if rows is None:
            connection.execute(script.with_the_clock_stopped(sql))
        else:
            with connection.cursor().copy(sql) as copy:
                copy.write(rows)
    except psycopg.Error as error:
        # An extension that cannot be had may only watch the server. If a table needs it, that table fails.
        if not re.match(r"(?i)CREATE (?:EXTENSION|VIEW|INDEX)", sql):
            raise QueryError(f"{error.diag.message_primary or error}, in {' '.join(sql.split())[:100]}") from None


def load(server: Server, dump: str) -> Template:
    """A role that has no rights beyond its own database runs the dump, which may have come from anyone."""
    name, password = server.create()
    try:
        with psycopg.connect(server.address(name, name, password), autocommit=True, client_encoding="utf8") as owner:
            owner.execute("SET check_function_bodies = off; SET timezone = 'UTC'")
            for statement in script.statements(dump):
                _restore(owner, statement)
            writers = tuple(row[0] for row in owner.execute(_WRITERS))
            _restore(owner, script.Statement((files(__package__) / "watch.sql").read_text(), None))
            search_path = ",".join(row[0] for row in owner.execute(_SCHEMAS))
            [(size,)] = owner.execute("SELECT driftsim.size()")
    except BaseException:
        server.drop(name)
        raise
    return Template(server, name, search_path, size, max(map(len, dump.split("\n"))), writers)
