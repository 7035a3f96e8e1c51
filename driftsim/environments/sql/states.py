"""The states that a database reaches, and how each differs from the first."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any

from driftsim.environments.base import Result
from driftsim.environments.sql.changes import Difference, Row
from driftsim.environments.sql.database import Database, QueryError, quote

LARGE_TABLE_ROWS = 5_000
MAX_REMEMBERED = 2_000
_BATCH = 2_000
_BY_CHANCE = re.compile(r"(?i)random")

Writes = tuple[str, ...]
"""The SQL that leads to a state."""


def _rows(database: Database, table: str, rowids: list[int] | None) -> Counter[Row]:
    columns = "type, name, sql" if table == "sqlite_master" else "*"
    chosen = "" if rowids is None else f" WHERE _rowid_ IN (SELECT value FROM json_each('{json.dumps(rowids)}'))"
    try:
        return Counter(database.run(f"SELECT {columns} FROM main.{quote(table)}{chosen}").rows)
    except QueryError as error:
        if "no such table" not in str(error):
            raise
        return Counter()


def _batches(rowids: set[int] | None) -> Iterable[list[int] | None]:
    ordered = sorted(rowids or ())
    return [None] if rowids is None else (ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH))


class States:
    """The clock is stopped, so the same SQL always reaches the same state, and each is worked out once."""

    def __init__(self, image: bytes) -> None:
        self._image = image
        self.start = Database(image)
        self.start.freeze()
        self._large = [table for table in self.start.table_names() if self._is_large(table)]
        self.results: dict[tuple[Writes, str, str], Result] = {}
        self.verdicts: dict[tuple[Writes, Writes], bool] = {}
        self._wanted: dict[Writes, Difference | None] = {}

    def _is_large(self, table: str) -> bool:
        # A view, a virtual table or one without rowids cannot be watched.
        query = f"SELECT _rowid_ FROM {quote(table)} LIMIT 1 OFFSET {LARGE_TABLE_ROWS}"
        with suppress(QueryError):
            return self.start.run(f"PRAGMA table_list({quote(table)})").rows[0][2] == "table" and bool(
                self.start.run(query).rows
            )
        return False

    def copy(self, writes: Writes = ()) -> Database:
        database = Database(self._image)
        if self._large:
            database.watch(self._large)
        for query in writes:
            with suppress(QueryError):
                database.run(query, limit=1)
        return database

    @staticmethod
    def remember(memory: dict[Any, Any], key: object, value: object) -> None:
        if len(memory) >= MAX_REMEMBERED:
            memory.clear()
        if not _BY_CHANCE.search(str(key)):
            memory[key] = value

    def difference(self, database: Database, *, most: int | None = None) -> Difference | None:
        """None as soon as far more than `most` rows are seen to differ."""
        net: Counter[tuple[str, Row]] = Counter()
        for table in database.written - {"sqlite_sequence", "sqlite_temp_master"}:
            for rowids in _batches(database.touched.get(table)):
                before, after = _rows(self.start, table, rowids), _rows(database, table, rowids)
                changed = {row for row, _ in before.items() ^ after.items()}
                if most is not None and len(changed) > 2 * most + 4 * LARGE_TABLE_ROWS:
                    return None
                for row in changed:
                    net[table, row] += after[row] - before[row]
                if most is not None and rowids and sum(map(bool, net.values())) > 2 * most + LARGE_TABLE_ROWS:
                    return None
        return {row: count for row, count in net.items() if count}

    def wanted(self, writes: Writes) -> Difference:
        if (found := self._wanted.get(writes)) is None and writes:
            with closing(self.copy(writes)) as database:
                found = self.difference(database)
            self.remember(self._wanted, writes, found)
        return found or {}
