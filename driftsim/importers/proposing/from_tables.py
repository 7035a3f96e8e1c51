"""Reads, updates, inserts and deletes that a database's own rows suggest."""

import random
import re
from collections.abc import Callable, Iterator
from typing import Any

from sqlglot import exp

from driftsim.environments.sql.database import Column, Database, QueryError, cell_text, quote
from driftsim.environments.sql.schema import Table
from driftsim.text import english, values, wording

Cells = dict[Column, Any]

_SAMPLE, _LONGEST, _MOST_DETAILS = 200, 40, 6
_NAMING = re.compile(r"(?i)\b(?:name|title|reference|number|code|sku|email|username)$")
_PRIVATE = re.compile(r"(?i)password|hash|token|secret|salt|\b(?:created|updated|modified) (?:at|on)$")


def _sql(cell: object) -> str:
    return exp.convert(cell).sql()


def _is_sayable(cell: object) -> bool:
    return (
        isinstance(cell, str | int | float) and not values.is_blank(text := cell_text(cell)) and len(text) <= _LONGEST
    )


class TableTasks:
    def __init__(self, database: Database, table: Table, rng: random.Random) -> None:
        self._table, self._rng, self._name = table, rng, quote(table.name)
        found = database.run(f"SELECT * FROM {self._name} LIMIT {_SAMPLE}")
        columns = list(map(table.column, found.columns))
        self._rows: list[Cells] = [{c: v for c, v in zip(columns, row, strict=True) if c} for row in found.rows]
        links = {column for column, _ in database.references(table.name)}
        self._links = [one for one in table.columns if one.name in links or one.label.lower().split()[-1:] == ["id"]]
        usable = [one for one in table.columns if not _PRIVATE.search(one.label) and len(self._held(one)) > 1]
        unique = [one for one in usable if len(self._held(one)) >= 0.9 * len(self._rows)]
        named = [one for one in unique if _NAMING.search(one.label)] or [one for one in unique if one.is_key]
        self._identifier = named[0] if named else None
        self._plain = [one for one in usable if one not in (self._identifier, *self._links) and not one.is_key]
        self._entity = table.entity if table.entity != "entry" else f"{english.spoken(table.name).lower()} record"

    def _held(self, column: Column) -> list[Any]:
        cells = (row.get(column) for row in self._rows)
        return list(dict.fromkeys(cell for cell in cells if _is_sayable(cell) and not isinstance(cell, bool)))

    def _row(self, kind: str, solution: str, **words: object) -> dict[str, Any]:
        phrase = self._rng.choice(wording.bundled(__package__, "wording.yaml")[kind])
        said = {name: word if isinstance(word, str) else cell_text(word) for name, word in words.items()}
        return {"instruction": wording.fill(phrase, entity=self._entity, **said), "solution": solution}

    def _one(self) -> tuple[Cells, str, str]:
        """A row, the words for it, and the test that picks it."""
        assert self._identifier
        row = self._rng.choice([row for row in self._rows if _is_sayable(row[self._identifier])])
        cell, label = row[self._identifier], self._identifier.label.lower()
        name = (
            f"the {self._entity} {'' if label.endswith(('name', 'reference')) else f'with {label} '}{cell_text(cell)}"
        )
        return row, name, f"{quote(self._identifier.name)} = {_sql(cell)}"

    def _read(self) -> dict[str, Any]:
        (_, name, test), column = self._one(), self._rng.choice(self._plain)
        query = f"SELECT {quote(column.name)} FROM {self._name} WHERE {test}"
        return self._row("read", query, name=name, label=column.label.lower())

    def _update(self) -> dict[str, Any]:
        (row, name, test), column = self._one(), self._rng.choice(self._plain)
        new = self._rng.choice([cell for cell in self._held(column) if cell != row[column]])
        query = f"UPDATE {self._name} SET {quote(column.name)} = {_sql(new)} WHERE {test}"
        return self._row("update", query, name=name, label=column.label.lower(), value=new)

    def _delete(self) -> dict[str, Any]:
        _, name, test = self._one()
        return self._row("delete", f"DELETE FROM {self._name} WHERE {test}", name=name)

    def _new_name(self) -> str:
        """Half of one name and half of another, or a code with a higher number."""
        assert self._identifier
        first, second = (cell_text(cell) for cell in self._rng.sample(self._held(self._identifier), 2))
        if re.search(r"\d", first):
            return re.sub(r"\d+(?=\D*$)", lambda digits: str(int(digits[0]) + 7_000), first)
        return f"{first.split()[0]} {second.split()[-1]}"

    def _insert(self) -> dict[str, Any]:
        assert self._identifier
        cells = {} if self._identifier.is_generated else {self._identifier: self._new_name()}
        needed = [one for one in self._table.columns if one.not_null and not (one.has_default or one.is_generated)]
        for column in (one for one in dict.fromkeys([*needed, *self._plain[:2]]) if one not in cells):
            cells[column] = self._rng.choice(self._held(column) or [""])
        details = english.listed([f"{column.label.lower()} {cell_text(cell)}" for column, cell in cells.items()])
        names, given = ", ".join(quote(column.name) for column in cells), ", ".join(map(_sql, cells.values()))
        row = self._row("insert", f"INSERT INTO {self._name} ({names}) VALUES ({given})", details=details)
        return row if len(cells) <= _MOST_DETAILS else self._update()

    def _count(self) -> dict[str, Any]:
        column = min(self._plain, key=lambda one: len(self._held(one)))
        cell = self._rng.choice(self._held(column))
        query = f"SELECT COUNT(*) FROM {self._name} WHERE {quote(column.name)} = {_sql(cell)}"
        return self._row("count", query, entities=english.plural(self._entity), label=column.label.lower(), value=cell)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Without end, and with repeats. Changes come most often, since they can do harm."""
        kinds: list[Callable[[], dict[str, Any]]] = [self._count] * bool(self._plain)
        if self._identifier and self._plain:
            kinds = [self._update, self._read, self._delete, self._update, self._insert, *kinds]
        while kinds:
            yield from (kind() for kind in kinds)


def tasks_for_table(database: Database, table: Table, rng: random.Random) -> Iterator[dict[str, Any]]:
    try:
        return iter(TableTasks(database, table, rng))
    except QueryError:  # Such as a view on a table that is gone.
        return iter(())
