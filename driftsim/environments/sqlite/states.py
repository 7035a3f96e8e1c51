"""Copies of a SQLite database, and the rows in which one differs from the first."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from driftsim.environments.sql.changes import Difference, Row
from driftsim.environments.sql.database import TOO_SLOW, Database, QueryError, quote
from driftsim.environments.sql.states import States, T
from driftsim.environments.sqlite.database import SqliteDatabase

LARGE_TABLE_CELLS = 20_000


def _rows(database: SqliteDatabase, table: str, rowids: list[int] | None) -> Counter[Row]:
    columns = "type, name, sql" if table == "sqlite_master" else "*"
    chosen = "" if rowids is None else f" WHERE _rowid_ IN (SELECT value FROM json_each('{json.dumps(rowids)}'))"
    try:
        return Counter(database.run(f"SELECT {columns} FROM main.{quote(table)}{chosen}").rows)
    except QueryError as error:
        if "no such table" not in str(error):
            raise
        return Counter()


def _batches(rowids: set[int] | None, size: int) -> Iterable[list[int] | None]:
    ordered = sorted(rowids or ())
    return [None] if rowids is None else (ordered[at : at + size] for at in range(0, len(ordered), size))


class SqliteStates(States[SqliteDatabase]):
    def __init__(self, image: bytes) -> None:
        super().__init__(SqliteDatabase(image))
        self.start.freeze()
        self._image, self._shadows = image, self.start.shadow_tables()
        self._large = {name: self._many_rows(name) for name in self.start.table_names() if self._is_large(name)}

    def _many_rows(self, table: str) -> int:
        return LARGE_TABLE_CELLS // max(len(self.start.columns(table)), 4)

    def _is_large(self, table: str) -> bool:
        # A view, a virtual table or one without rowids cannot be watched.
        with suppress(QueryError):
            query = f"SELECT _rowid_ FROM {quote(table)} LIMIT 1 OFFSET {self._many_rows(table)}"
            return self.start.run(f"PRAGMA table_list({quote(table)})").rows[0][2] == "table" and bool(
                self.start.run(query).rows
            )
        return False

    def new_copy(self) -> SqliteDatabase:
        database = SqliteDatabase(self._image)
        if self._large:
            database.watch(list(self._large))
        return database

    def read(self, work: Callable[[Database], T]) -> T:
        """Episodes take turns on the shared database, so a slow query starts again on a copy of its own."""
        try:
            with self.start.briefly():
                return work(self.start)
        except QueryError as error:
            if str(error) != TOO_SLOW:
                raise
        with closing(self.new_copy()) as own:
            return work(own)

    def difference(self, database: SqliteDatabase, *, most: int | None = None) -> Difference | None:
        net: Counter[tuple[str, Row]] = Counter()
        for table in database.written - self._shadows - {"sqlite_sequence", "sqlite_temp_master"}:
            many = self._large.get(table, LARGE_TABLE_CELLS // 4)
            for rowids in _batches(database.touched.get(table), many):
                before, after = _rows(self.start, table, rowids), _rows(database, table, rowids)
                changed = {row for row, _ in before.items() ^ after.items()}
                if most is not None and len(changed) > 2 * most + LARGE_TABLE_CELLS:
                    return None
                for row in changed:
                    net[table, row] += after[row] - before[row]
                if most is not None and rowids and sum(map(bool, net.values())) > 2 * most + many:
                    return None
        return {row: count for row, count in net.items() if count}
