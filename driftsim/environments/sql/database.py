"""What is asked of a database, and the limits that hold for an agent's SQL on any of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from operator import length_hint
from typing import Any, Protocol

from driftsim.text import english

NOW = "2026-07-01 12:00:00"
"""The clock is stopped here, so that a timestamp default or trigger gives the same state in every episode."""
TIME_LIMIT_SECONDS = 3.0
BYTES_A_SECOND = 8 * 2**20
"""A larger database gets a second more for each such amount."""
MAX_CELL_BYTES = 1_000_000
MAX_GROWTH_BYTES = 64 * 2**20
MAX_RESULT_BYTES = 32 * 2**20
"""Each of these sizes is beyond what the user's own data takes."""

TOO_SLOW = "the query ran for too long and was stopped"
NOT_ALLOWED = "this statement is not allowed: no files, other databases or settings can be reached"
TOO_LARGE = f"the database cannot grow by more than {MAX_GROWTH_BYTES // 2**20} MB"
TOO_MUCH = "the result is too large. Ask for fewer rows or columns"


class QueryError(Exception):
    """A statement failed. The message is fit to show to an agent."""


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    """Empty for a statement that returns nothing."""
    rows: list[tuple[Any, ...]]
    changed: int


@dataclass(frozen=True)
class Column:
    name: str
    declared_type: str
    has_default: bool
    not_null: bool
    is_key: bool
    is_generated: bool
    """The database picks its value: the next number, or a random one."""

    @cached_property
    def label(self) -> str:
        return english.spoken(self.name)


class Database(Protocol):
    dialect: str
    """As sqlglot names it."""

    def run(self, script: str, *, limit: int | None = None) -> Rows:
        """Run each statement. The rows are the last statement's, and no more than `limit` of them."""

    def table_names(self) -> list[str]:
        """With the views."""

    def sql_name(self, table: str) -> str:
        """How a query names the table."""

    def columns(self, table: str) -> tuple[Column, ...]:
        """Empty if there is no such table."""

    def references(self, table: str) -> Iterable[tuple[str, str]]:
        """Each column that is a foreign key, and the table that it points to."""

    def close(self) -> None: ...


def time_limit(size: int) -> float:
    return TIME_LIMIT_SECONDS + size / BYTES_A_SECOND


def within_the_result_limit(rows: Iterable[tuple[Any, ...]], limit: int | None, size: int) -> list[tuple[Any, ...]]:
    """The first `limit` rows, from a database of this size."""
    kept, room = [], MAX_RESULT_BYTES + 2 * size
    for row in islice(rows, limit):
        if (room := room - sum(map(length_hint, row))) < 0:
            raise QueryError(TOO_MUCH)
        kept.append(row)
    return kept


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # Six decimals, or six digits of a small number.
        return f"{Decimal(f'{cell:.6g}'):f}" if 0 < abs(cell) < 0.1 else f"{cell:.6f}".rstrip("0").rstrip(".")
    return "" if cell is None else cell.hex() if isinstance(cell, bytes) else str(cell)
