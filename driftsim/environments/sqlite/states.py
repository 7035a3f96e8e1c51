"""Copies of a SQLite database, and the rows in which one differs from the first."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from driftsim.environments.sql.changes import Difference, Row
from driftsim.environments.sql.database import QueryError, quote
from driftsim.environments.sql.states import States
from driftsim.environments.sqlite.database import SqliteDatabase

LARGE_TABLE_ROWS = 5_000
_BATCH = 2_000


def _rows(database: SqliteDatabase, table: str, rowids: list[int] | None) -> Counter[Row]:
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


class SqliteStates(States[SqliteDatabase]):
    def __init__(self, image: bytes) -> None:
        super().__init__(SqliteDatabase(image))
        self.start.freeze()
        self._image = image
        self._large = [table for table in self.start.table_names() if self._is_large(table)]

    def _is_large(self, table: str) -> bool:
        # A view, a virtual table or one without rowids cannot be watched.
        query = f"SELECT _rowid_ FROM {quote(table)} LIMIT 1 OFFSET {LARGE_TABLE_ROWS}"
        with suppress(QueryError):
            return self.start.run(f"PRAGMA table_list({quote(table)})").rows[0][2] == "table" and bool(
                self.start.run(query).rows
            )
        return False

    def new_copy(self) -> SqliteDatabase:
        database = SqliteDatabase(self._image)
        if self._large:
            database.watch(self._large)
        return database

    def difference(self, database: SqliteDatabase, *, most: int | None = None) -> Difference | None:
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
