"""An in-memory SQLite database that untrusted SQL cannot escape or stall."""

import re
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from driftsim.environments.sql.database import (
    MAX_CELL_BYTES,
    MAX_GROWTH_BYTES,
    MAX_RESULT_BYTES,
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
from driftsim.environments.sqlite.by_value import add_functions
from driftsim.environments.sqlite.clock import stop_the_clock
from driftsim.text import values

LOAD_LIMIT_SECONDS = 120.0
MAX_TEMP_BYTES, _TEMP_PAGE_BYTES = 16 * 2**20, 4096
MAX_SAVEPOINTS, _OPENS, _RELEASES = 2, 0, 1
FILE_HEADER = b"SQLite format 3\0"

_READ_ONLY_PRAGMAS = frozenset(
    ["table_info", "table_xinfo", "table_list", "foreign_key_list", "index_list", "index_info", "data_version"]
)
_TIDIES_UP = re.compile(r"(?i)(?:\s|--.*\n)*VACUUM\s*;?\s*\Z")
_WATCH = "driftsim_watch_"
_MAKE_A_VALUE = frozenset(["Function", "PureFunc", "Concat", "AggStep", "Copy", "SCopy"])
"""Those steps of a compiled statement."""
_SHADOWS = "SELECT name FROM pragma_table_list WHERE type = 'shadow'"
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_EXPLANATIONS = {
    "interrupted": TOO_SLOW,
    "not authorized": NOT_ALLOWED,
    "authorization denied": NOT_ALLOWED,
    "database or disk is full": TOO_LARGE,
}


@lru_cache(maxsize=65536)
def _sort_key(text: str) -> tuple[int, Decimal, str]:
    number = values.as_number(text)
    return (1, Decimal(0), " ".join(values.fold(text).split())) if number is None else (0, number, "")


def _loose(left: str, right: str) -> int:
    """The LOOSE collation: numbers by size, and other text without case or accents, much as in MySQL."""
    a, b = _sort_key(left), _sort_key(right)
    return (a > b) - (a < b)


def split(script: str) -> Iterator[str]:
    start = end = 0
    while (end := script.find(";", end) + 1) > 0:
        if sqlite3.complete_statement(script[start:end]):
            yield script[start:end]
            start = end
    if script[start:].strip():
        yield script[start:]


class SqliteDatabase:
    dialect = "sqlite"

    def __init__(self, image: bytes | None = None) -> None:
        self._connection = connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.written: set[str] = set()
        """The tables that any statement has tried to change."""
        self.touched: dict[str, set[int]] = {}
        """For each watched table, the rowids that any statement has tried to change."""
        self._savepoints: list[str] = []
        self._deadline, self._turn = 0.0, threading.RLock()
        self._seconds = time_limit(len(image)) if image else LOAD_LIMIT_SECONDS
        self._loading, self._size = image is None, len(image or b"")
        connection.create_collation("LOOSE", _loose)
        stop_the_clock(connection)
        add_functions(connection)
        connection.text_factory = partial(str, errors="replace")
        if image:
            connection.deserialize(image)
            page_size = int.from_bytes(image[16:18]) if image[16:18] != b"\0\1" else 65536
            connection.execute(f"PRAGMA max_page_count = {(len(image) + MAX_GROWTH_BYTES) // page_size}")
            connection.execute(f"PRAGMA temp.page_size = {_TEMP_PAGE_BYTES}")
            connection.execute(f"PRAGMA temp.max_page_count = {(len(image) + MAX_TEMP_BYTES) // _TEMP_PAGE_BYTES}")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000)
        connection.set_authorizer(self._authorize)
        connection.set_progress_handler(lambda: time.thread_time() > self._deadline, 2000)

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action in _WRITES and first:
            self.written.add(first)
        if action in (sqlite3.SQLITE_DROP_TEMP_TRIGGER, sqlite3.SQLITE_DROP_TABLE, sqlite3.SQLITE_ALTER_TABLE):
            self.touched = {}  # Rows can now change unseen.
        if action == sqlite3.SQLITE_PRAGMA and (first or "").lower() not in _READ_ONLY_PRAGMAS:
            # Dumps start with pragmas that do not matter here, but for the one by which they make virtual tables.
            in_a_dump = sqlite3.SQLITE_OK if (first or "").lower() == "writable_schema" else sqlite3.SQLITE_IGNORE
            return in_a_dump if self._loading else sqlite3.SQLITE_DENY
        # VACUUM INTO attaches its target, so this refuses it too.
        if action == sqlite3.SQLITE_ATTACH or (action == sqlite3.SQLITE_FUNCTION and second == "load_extension"):
            return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK

    def freeze(self) -> None:
        """Refuse every write from now on, so that episodes can share it."""
        self._connection.set_authorizer(None)
        self._connection.execute("PRAGMA query_only = ON")
        self._connection.set_authorizer(self._authorize)

    def watch(self, tables: Sequence[str]) -> None:
        """Note which rows of these tables are touched, so that nobody has to compare all of them."""
        self.touched, self._deadline = {table: set() for table in tables}, float("inf")
        self._connection.set_authorizer(None)
        self._connection.execute("PRAGMA recursive_triggers = ON")  # Or REPLACE deletes rows unseen.
        for number, table in enumerate(tables):
            self._connection.create_function(f"{_WATCH}{number}", 1, self.touched[table].add)
            for event, rows in (("INSERT", ["NEW"]), ("DELETE", ["OLD"]), ("UPDATE", ["OLD", "NEW"])):
                notes = ", ".join(f"{_WATCH}{number}({row}._rowid_)" for row in rows)
                self._connection.execute(
                    f"CREATE TEMP TRIGGER {_WATCH}{number}_{event} AFTER {event} ON main.{quote(table)} "
                    f"BEGIN SELECT {notes}; END"
                )
        self._connection.set_authorizer(self._authorize)

    def run(self, script: str, *, limit: int | None = None) -> Rows:
        with self._turn:
            # Time on the processor, so that other episodes' work does not count against this one.
            self._deadline = time.thread_time() + self._seconds
            return self._run(script, limit)

    @contextmanager
    def briefly(self) -> Iterator[None]:
        with self._turn:
            usual, self._seconds = self._seconds, self._seconds / 30
            try:
                yield
            finally:
                self._seconds = usual

    def _count_savepoints(self, steps: list[tuple[Any, ...]]) -> None:
        """Each may keep a copy of the whole database."""
        self._savepoints = self._savepoints if self._connection.in_transaction else []
        for _, _, action, _, _, name, *_ in (step for step in steps if step[1] == "Savepoint"):
            if action == _OPENS and len(self._savepoints) == MAX_SAVEPOINTS:
                raise QueryError(f"at most {MAX_SAVEPOINTS} savepoints can be open at once")
            if action == _OPENS:
                self._savepoints.append(name)
            elif action == _RELEASES and name in self._savepoints:
                self._savepoints.remove(name)

    def _bound_its_values(self, statement: str) -> None:
        """SQLite limits the size of one value, and a row may make thousands. So they share an allowance."""
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, most := min(MAX_CELL_BYTES + self._size, 2**31 - 1))
        with suppress(sqlite3.Error):  # It will fail again when it is run.
            steps = self._connection.execute(f"EXPLAIN {statement}").fetchall()
            self._count_savepoints(steps)
            reads = Counter(step[2:4] for step in steps if step[1] == "Column")
            made = sum(step[1] in _MAKE_A_VALUE for step in steps) + max(reads.values(), default=1)
            share = max((MAX_RESULT_BYTES + 8 * self._size) // made, 2 * len(statement))
            self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(most, share))

    def _run(self, script: str, limit: int | None) -> Rows:
        before = self._connection.total_changes
        columns: tuple[str, ...] = ()
        rows: list[tuple[Any, ...]] = []
        statement = ""
        try:
            for statement in split(script):
                if not self._loading:
                    self._bound_its_values(statement)
                with closing(self._connection.execute(statement)) as cursor:
                    if cursor.description:
                        columns = tuple(column[0] for column in cursor.description)
                        rows = within_the_result_limit(cursor, limit, self._size)
        except (sqlite3.Error, ValueError, OverflowError, MemoryError) as error:
            where = f", in {' '.join(statement.split())[:100]}" if self._loading else ""
            raise QueryError(_EXPLANATIONS.get(str(error), str(error)) + where) from None
        return Rows(columns, rows, self._connection.total_changes - before)

    def shadow_tables(self) -> set[str]:
        """Those in which a virtual table, such as a full-text index, keeps its workings."""
        return {name for (name,) in self.run(_SHADOWS).rows}

    def table_names(self) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
        return [name for (name,) in self.run(f"{query} AND name NOT IN ({_SHADOWS})").rows]

    @property
    def size(self) -> int:
        """Bytes in memory, with the most that an open transaction may keep to roll back to."""
        with self._turn:
            self._connection.set_authorizer(None)
            self._deadline = float("inf")
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            [(size,)] = self._connection.execute(query)
            self._connection.set_authorizer(self._authorize)
        return int(size) * (2 + len(self._savepoints) if self._connection.in_transaction else 1)

    def sql_name(self, table: str) -> str:
        return quote(table)

    def columns(self, table: str) -> tuple[Column, ...]:
        rows = self.run(f"PRAGMA table_info({quote(table)})").rows
        has_one_key = sum(bool(row[5]) for row in rows) == 1
        return tuple(
            Column(
                name,
                kind,
                has_default=default is not None,
                not_null=bool(not_null),
                is_key=bool(key),
                is_generated=(key and has_one_key and kind.upper() == "INTEGER") or "random" in str(default).lower(),
            )
            for _, name, kind, not_null, default, key in rows
        )

    def references(self, table: str) -> list[tuple[str, str]]:
        return [(row[3], row[2]) for row in self.run(f"PRAGMA foreign_key_list({quote(table)})").rows]

    def close(self) -> None:
        self._connection.close()

    @classmethod
    def image_of(cls, content: bytes) -> bytes:
        """What it opens, from a SQLite file's bytes or a SQL script in UTF-8."""
        if content.startswith(FILE_HEADER):
            # A file in write-ahead mode cannot be opened in memory. These two bytes hold that mode.
            return content[:18] + b"\1\1" + content[20:]
        database = cls()
        try:
            database.run("".join(one for one in split(content.decode()) if not _TIDIES_UP.match(one)))
            if not database.table_names():
                raise QueryError("it creates no table")
            database._connection.set_authorizer(None)
            return database._connection.serialize()
        finally:
            database.close()
