"""An in-memory SQLite database that untrusted SQL cannot escape or stall."""

import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from driftsim.core import values
from driftsim.environments.sql.clock import stop_the_clock

TIME_LIMIT_SECONDS = 3.0
LOAD_LIMIT_SECONDS = 120.0
MAX_CELL_BYTES = 1_000_000
MAX_GROWTH_BYTES = 64 * 2**20
FILE_HEADER = b"SQLite format 3\0"

_READ_ONLY_PRAGMAS = frozenset(
    ["table_info", "table_xinfo", "table_list", "foreign_key_list", "index_list", "index_info"]
)
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_EXPLANATIONS = {
    "interrupted": f"the query ran for more than {TIME_LIMIT_SECONDS:.0f} seconds and was stopped",
    "not authorized": "this statement is not allowed: no files, other databases or settings can be reached",
    "database or disk is full": f"the database cannot grow by more than {MAX_GROWTH_BYTES // 2**20} MB",
}
_EXPLANATIONS["authorization denied"] = _EXPLANATIONS["not authorized"]


class QueryError(Exception):
    """A statement failed. The message is fit to show to an agent."""


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    """Empty for a statement that returns nothing."""
    rows: list[tuple[Any, ...]]
    changed: int


@lru_cache(maxsize=65536)
def _sort_key(text: str) -> tuple[int, Decimal, str]:
    number = values.as_number(text)
    return (1, Decimal(0), " ".join(values.fold(text).split())) if number is None else (0, number, "")


def _loose(left: str, right: str) -> int:
    """The LOOSE collation: numbers by size, and other text without case or accents, much as in MySQL."""
    a, b = _sort_key(left), _sort_key(right)
    return (a > b) - (a < b)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.6f}".rstrip("0").rstrip(".")
    return "" if cell is None else cell.hex() if isinstance(cell, bytes) else str(cell)


def split(script: str) -> Iterator[str]:
    start = end = 0
    while (end := script.find(";", end) + 1) > 0:
        if sqlite3.complete_statement(script[start:end]):
            yield script[start:end]
            start = end
    if script[start:].strip():
        yield script[start:]


class Database:
    def __init__(self, image: bytes | None = None) -> None:
        self._connection = connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.written: set[str] = set()
        """The tables that any statement has tried to change."""
        self._deadline = 0.0
        self._loading = image is None
        connection.create_collation("LOOSE", _loose)
        stop_the_clock(connection)
        connection.text_factory = lambda data: data.decode(errors="replace")
        if image:
            connection.deserialize(image)
            page_size = int.from_bytes(image[16:18]) if image[16:18] != b"\0\1" else 65536
            connection.execute(f"PRAGMA max_page_count = {(len(image) + MAX_GROWTH_BYTES) // page_size}")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_CELL_BYTES)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000)
        connection.set_authorizer(self._authorize)
        connection.set_progress_handler(lambda: time.monotonic() > self._deadline, 200)

    def _authorize(self, action: int, first: str | None, second: str | None, *_: str | None) -> int:
        if action in _WRITES and first:
            self.written.add(first)
        if action == sqlite3.SQLITE_PRAGMA and (first or "").lower() not in _READ_ONLY_PRAGMAS:
            # Dumps start with pragmas that do not matter here.
            return sqlite3.SQLITE_IGNORE if self._loading else sqlite3.SQLITE_DENY
        # VACUUM INTO attaches its target, so this refuses it too.
        if action == sqlite3.SQLITE_ATTACH or (action == sqlite3.SQLITE_FUNCTION and second == "load_extension"):
            return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK

    def run(self, script: str, *, limit: int | None = None) -> Rows:
        """Run each statement. The rows are the last statement's, and no more than `limit` of them."""
        self._deadline = time.monotonic() + (LOAD_LIMIT_SECONDS if self._loading else TIME_LIMIT_SECONDS)
        before = self._connection.total_changes
        columns: tuple[str, ...] = ()
        rows: list[tuple[Any, ...]] = []
        try:
            for statement in split(script):
                cursor = self._connection.execute(statement)
                if cursor.description:
                    columns = tuple(column[0] for column in cursor.description)
                    rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit)
                cursor.close()
        except (sqlite3.Error, ValueError, OverflowError, MemoryError) as error:
            raise QueryError(_EXPLANATIONS.get(str(error), str(error))) from None
        return Rows(columns, rows, self._connection.total_changes - before)

    def table_names(self) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
        return [name for (name,) in self.run(query).rows]

    def close(self) -> None:
        self._connection.close()

    @classmethod
    def image_of(cls, content: bytes) -> bytes:
        """What `Database` opens, from a SQLite file's bytes or a SQL script in UTF-8."""
        if content.startswith(FILE_HEADER):
            # A file in write-ahead mode cannot be opened in memory. These two bytes hold that mode.
            return content[:18] + b"\1\1" + content[20:]
        database = cls()
        try:
            database.run(content.decode())
            if not database.table_names():
                raise QueryError("it creates no table")
            database._connection.set_authorizer(None)
            return database._connection.serialize()
        finally:
            database.close()
