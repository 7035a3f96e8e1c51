"""One copy of a PostgreSQL database, reached as a role that has no rights beyond it."""

import re
import threading
import time
from contextlib import nullcontext
from decimal import Decimal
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
)

_SETTINGS = "timezone=UTC datestyle=ISO max_parallel_workers_per_gather=0 synchronize_seqscans=off jit=off"
"""The same query then gives the same text, with its rows in the same order."""
_REFUSED = re.compile(
    r"(?is)\A(?:SET(?!\s+CONSTRAINTS)|RESET|DISCARD|COPY|LOAD|LISTEN|VACUUM|GRANT|REVOKE|PREPARE\s+TRANSACTION"
    r"|(?:CREATE|ALTER|DROP)\s+(?:ROLE|USER|DATABASE|SYSTEM|EXTENSION))\b|\bset_config\b"
)
_ABOUT_A_TRANSACTION = re.compile(r"(?i)(?:BEGIN|START|COMMIT|END|ROLLBACK|ABORT|SAVEPOINT|RELEASE)\b")
_ONLY_SELECTS = re.compile(r"(?is)(?:SELECT|WITH|VALUES|TABLE)\b(?!.*\b(?:INSERT|UPDATE|DELETE|MERGE|INTO)\b)")
_TABLES = """SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition
AND oid >= 16384 AND pg_table_is_visible(oid) ORDER BY relname"""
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
        self._name, self._password = self._server.create(like=template.name)
        self._turn = threading.Lock()
        self._connection = self._connect()

    def _connect(self) -> psycopg.Connection[Any]:
        settings = [*_SETTINGS.split(), "search_path=" + self._template.search_path.replace(" ", "\\ ")]
        connection = psycopg.connect(
            self._server.address(self._name, self._name, self._password),
            options=" ".join(f"-c {setting}" for setting in settings),
            client_encoding="utf8",
            autocommit=True,
            prepare_threshold=None,
            context=_PLAIN_CELLS,
        )
        connection.read_only = self._read_only
        return connection

    @property
    def url(self) -> str:
        host, login = self._server.host, f"postgresql://{self._name}:{self._password}@"
        if host.startswith("/") or ":" in host:
            return f"{login}/{self._name}?{urlencode({'host': host, 'port': self._server.port})}"
        return f"{login}{host}:{self._server.port}/{self._name}"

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
            rows = (cursor.fetchall() if limit is None else cursor.fetchmany(limit)) if columns else []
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
        if any(isinstance(cell, str | bytes) and len(cell) > MAX_CELL_BYTES for row in last.rows for cell in row):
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

    def table_names(self) -> list[str]:
        return [name for (name,) in self.ask(_TABLES)]

    def columns(self, table: str) -> tuple[Column, ...]:
        return () if "\0" in table else tuple(Column(*row) for row in self.ask(_COLUMNS, quote(table)))

    def references(self, table: str) -> list[tuple[str, str]]:
        return [(column, parent) for column, parent in self.ask(_REFERENCES, quote(table))]

    def close(self) -> None:
        self._connection.close()
        self._server.drop(self._name)
