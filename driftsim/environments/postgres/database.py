"""One copy of a PostgreSQL database, reached as a role that has no rights beyond it."""

import copy
import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from decimal import Decimal
from operator import length_hint
from typing import Any
from urllib.parse import urlencode

import psycopg
from psycopg.adapt import AdaptersMap, Buffer, Loader
from psycopg.types.string import TextLoader

from driftsim.environments.postgres import script
from driftsim.environments.postgres.template import Template
from driftsim.environments.sql.database import (
    MAX_CELL_BYTES,
    MAX_GROWTH_BYTES,
    NOT_ALLOWED,
    TOO_LARGE,
    TOO_SLOW,
    Column,
    QueryError,
    Rows,
    quote,
    time_limit,
    within_the_result_limit,
)

_SETTINGS = "timezone=UTC datestyle=ISO max_parallel_workers_per_gather=0 synchronize_seqscans=off jit=off"
"""The same query then gives the same text, with its rows in the same order."""
_REFUSED = re.compile(
    r"(?is)\A(?:SET(?!\s+CONSTRAINTS)|RESET|DISCARD|COPY|LOAD|LISTEN|VACUUM|GRANT|REVOKE|PREPARE\s+TRANSACTION"
    r"|(?:CREATE|ALTER|DROP)\s+(?:ROLE|USER|DATABASE|SYSTEM|EXTENSION))\b|\bset_config\b"
)
_ABOUT_A_TRANSACTION = re.compile(r"(?i)(?:BEGIN|START|COMMIT|END|ROLLBACK|ABORT|SAVEPOINT|RELEASE)\b")
_ONLY_SELECTS = re.compile(r"(?is)(?:SELECT|WITH|VALUES|TABLE)\b(?!.*\b(?:INSERT|UPDATE|DELETE|MERGE|INTO)\b)")
_TABLES = """SELECT pg_class.oid::bigint, CASE WHEN pg_table_is_visible(pg_class.oid) THEN '' ELSE nspname END, relname
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE relkind IN ('r', 'p', 'v', 'm')
AND NOT relispartition AND pg_class.oid >= 16384 AND nspname <> 'driftsim' ORDER BY relname, 2"""
_COLUMNS = """SELECT attname, format_type(atttypid, atttypmod), atthasdef OR attidentity <> '', attnotnull,
EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY (indkey)),
attidentity <> '' OR coalesce(pg_get_expr(adbin, adrelid) ~ 'nextval|random|uuid', false)
FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
_REFERENCES = """SELECT attname, relname FROM pg_constraint JOIN pg_class ON pg_class.oid = confrelid
JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey) WHERE conrelid = to_regclass(%s)"""


def plain_number(text: str) -> int | float | str:
    """A decimal with more digits than a float holds stays as text."""
    if not (exact := Decimal(text)).is_finite():
        return text
    return int(exact) if exact == int(exact) else float(exact) if Decimal(repr(float(exact))) == exact else text


class _Numeric(Loader):
    def load(self, data: Buffer) -> int | float | str:
        return plain_number(bytes(data).decode())


def _plain_cells() -> AdaptersMap:
    """Numbers, flags and bytes are loaded as such, and all else as the server prints it."""
    adapters = AdaptersMap(psycopg.adapters)
    for kind in psycopg.adapters.types:
        adapters.register_loader(kind.array_oid, TextLoader)
        if not re.fullmatch(r"int\d|float\d|bool|bytea", kind.name):
            adapters.register_loader(kind.oid, _Numeric if kind.name == "numeric" else TextLoader)
    return adapters


_PLAIN_CELLS = _plain_cells()


class PostgresDatabase:
    dialect = "postgres"

    def __init__(self, template: Template, *, read_only: bool = False) -> None:
        self._template, self._server, self._read_only = template, template.server, read_only
        self.role, self._password = self._server.create(like=template.name)
        self._turn = threading.Lock()
        self._connection = self._connect()

    def _connect(self) -> psycopg.Connection[Any]:
        settings = [*_SETTINGS.split(), "search_path=" + self._template.search_path.replace(" ", "\\ ")]
        connection = psycopg.connect(
            self._server.address(self.role, self.role, self._password),
            options=" ".join(f"-c {setting}" for setting in settings),
            client_encoding="utf8",
            autocommit=True,
            prepare_threshold=None,
            context=_PLAIN_CELLS,
        )
        connection.read_only = self._read_only
        return connection

    @contextmanager
    def another_connection(self) -> Iterator["PostgresDatabase"]:
        """So that a slow query holds up nobody else's."""
        other = copy.copy(self)
        other._turn, other._connection = threading.Lock(), self._connect()
        with closing(other._connection):
            yield other

    def shared(self) -> str:
        """Its URL. A connection by it finds tables as ours does."""
        with self._turn:
            self._open().execute(f"ALTER ROLE CURRENT_USER SET search_path = {self._template.search_path}")
        host, login = self._server.host, f"postgresql://{self.role}:{self._password}@"
        if host.startswith("/") or ":" in host:
            return f"{login}/{self.role}?{urlencode({'host': host, 'port': self._server.port})}"
        return f"{login}{host}:{self._server.port}/{self.role}"

    def ask(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        """A query of our own, under no limit."""
        with self._turn:
            return self._open().execute(query, parameters).fetchall()

    def _open(self) -> psycopg.Connection[Any]:
        if self._connection.closed:
            self._connection = self._connect()
        return self._connection

    def _statement(self, sql: str, limit: int | None) -> Rows:
        connection, is_control = self._connection, _ABOUT_A_TRANSACTION.match(sql) and not self._read_only
        only_reads = _ONLY_SELECTS.match(sql) and not self._template.calls_a_writer(sql)
        # A statement that fails is undone alone, as in SQLite. A named cursor fetches no more rows than are wanted.
        with (
            nullcontext() if is_control else connection.transaction(force_rollback=self._read_only),
            connection.cursor("driftsim") if only_reads else connection.cursor() as cursor,
        ):
            cursor.execute(script.with_the_clock_stopped(sql))
            columns = tuple(column.name for column in cursor.description or ())
            rows = within_the_result_limit(iter(cursor.fetchone, None), limit, self._template.size) if columns else []
            if not (only_reads or is_control):
                [(size,)] = connection.execute("SELECT driftsim.size()")
                if size > 2 * self._template.size + MAX_GROWTH_BYTES:  # An update leaves the old rows behind.
                    raise QueryError(TOO_LARGE)
            return Rows(columns, rows, 0 if only_reads else max(cursor.rowcount, 0))

    def _run(self, sql: str, limit: int | None) -> Rows:
        last, changed = Rows((), [], 0), 0
        for statement in script.statements(sql):
            if _REFUSED.search(statement.sql):
                raise QueryError(NOT_ALLOWED)
            found = self._statement(statement.sql, limit)
            last, changed = found if found.columns else last, changed + found.changed
        most = MAX_CELL_BYTES + self._template.largest_cell
        if any(length_hint(cell) > most for row in last.rows for cell in row):
            raise QueryError("string or blob too big")
        return Rows(last.columns, last.rows, changed)

    def run(self, script: str, *, limit: int | None = None) -> Rows:
        with self._turn:
            seconds, began = time_limit(self._template.size), time.monotonic()
            timer = threading.Timer(seconds, self._server.interrupt, [self._open().info.backend_pid])
            timer.start()
            try:
                return self._run(script, limit)
            except (psycopg.Error, ValueError) as error:
                said = isinstance(error, psycopg.Error) and error.diag.message_primary
                raise QueryError(TOO_SLOW if time.monotonic() - began > seconds else said or str(error)) from None
            finally:
                timer.cancel()

    def names_by_oid(self) -> dict[int, str]:
        """A table that a namesake in an earlier schema hides has its schema in front."""
        return {oid: f"{schema}.{name}" if schema else name for oid, schema, name in self.ask(_TABLES)}

    def table_names(self) -> list[str]:
        return list(self.names_by_oid().values())

    def sql_name(self, table: str) -> str:
        has_a_schema = "." in table and self.ask("SELECT to_regclass(%s)", quote(table)) == [(None,)]
        return ".".join(map(quote, table.split(".", 1))) if has_a_schema else quote(table)

    def columns(self, table: str) -> tuple[Column, ...]:
        return () if "\0" in table else tuple(Column(*row) for row in self.ask(_COLUMNS, self.sql_name(table)))

    def references(self, table: str) -> list[tuple[str, str]]:
        return [(column, parent) for column, parent in self.ask(_REFERENCES, self.sql_name(table))]

    def close(self) -> None:
        self._connection.close()
        self._server.drop(self.role)
