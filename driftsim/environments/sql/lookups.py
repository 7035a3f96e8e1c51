"""What the data around a place says: the values it could take, and the records it picks."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from operator import length_hint
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary, ref

from sqlglot import Dialect, exp

from driftsim.environments.editing import Records
from driftsim.environments.sql import statements
from driftsim.environments.sql.database import Column, Database, QueryError, cell_text, quote
from driftsim.environments.sql.places import Place, sources
from driftsim.environments.sql.rewriting import drop_test
from driftsim.environments.sql.schema import Table
from driftsim.text import values

F = TypeVar("F", bound=Callable[..., Any])

SAMPLE = 500
_LONGEST_TEXT, _LONGEST_BLOB = 10_000, 64

_RESERVED = ("order", "group", "to", "check", "user", "primary", "foreign", "transaction", "add")
"""sqlglot knows these only as parts of longer keywords."""
_OPTIONAL = re.compile(r"(?i)\b(notes?|remarks?|comments?)\b")
_NAMING = re.compile(r"(?i)\b(name|title|subject|reference|number)$")


def _remembered(most: int) -> Callable[[F], F]:
    """For as long as the database lasts. It is the one that episodes start from, which never changes."""

    def decorate(function: F) -> F:
        caches = WeakKeyDictionary[Database, Any]()

        def call(database: Database, *arguments: object) -> object:
            if database not in caches:
                held = ref(database)
                caches[database] = lru_cache(most)(lambda *given: function(held(), *given))
            return caches[database](*arguments)

        return cast(F, call)

    return decorate


def _sayable(cell: object) -> str:
    """Nobody puts a photograph or a whole document into a request."""
    longest = _LONGEST_BLOB if isinstance(cell, bytes) else _LONGEST_TEXT
    return "" if length_hint(cell) > longest else cell_text(cell)


@_remembered(4096)
def _first_cells(database: Database, query: str) -> list[str]:
    try:
        return [_sayable(row[0]) for row in database.run(query, limit=SAMPLE).rows]
    except QueryError:  # PostgreSQL cannot compare JSON or geometry, and a view may fail or take too long.
        return []


def distinct(database: Database, table: Table, column: Column) -> list[str]:
    cells = _first_cells(database, f"SELECT DISTINCT {quote(column.name)} FROM {quote(table.name)}")
    return [cell for cell in cells if cell.strip()]


def is_required(database: Database, table: Table, column: Column) -> bool:
    """Whether a new row would look incomplete without this column."""
    if column.has_default or (column.is_key and "INT" in column.declared_type.upper()):
        return False
    cells = _first_cells(database, f"SELECT {quote(column.name)} FROM {quote(table.name)}")
    nearly_full = sum(map(values.is_blank, cells)) <= len(cells) // 10 and not _OPTIONAL.search(column.label)
    return column.not_null or nearly_full


def scope_query(place: Place, selection: str, dialect: str, *, without_own_test: bool) -> str:
    """A query on the place's table, under the conditions of the statement or subquery that holds it."""
    scope = place.scope
    source = next((s for s in sources(scope) if s.name.lower() == place.table.name.lower()), None)
    if source is None or isinstance(scope, exp.Insert):
        return f"SELECT DISTINCT {selection} FROM {quote(place.table.name)}"
    parts = [f"FROM {source.sql('sqlite')}"]
    if isinstance(scope, exp.Select):
        parts = [part.sql(dialect) for part in (scope.args["from_"], *(scope.args.get("joins") or []))]
    if where := scope.args.get("where"):
        conditions = where.sql(dialect)
        if without_own_test and place.clause is not None:
            conditions = conditions.replace(place.clause.sql(dialect), "TRUE")
        parts.append(conditions)
    return f"SELECT DISTINCT {quote(source.alias_or_name)}.{selection} {' '.join(parts)}"


def tidied(query: str, dialect: str) -> str:
    """As a person would write it: with no test that is always true, and no table's name where there is only one."""
    [tree] = statements.parse(query, dialect)
    for always in [one for one in tree.find_all(exp.Boolean) if isinstance(one.parent, exp.Where | exp.And)]:
        drop_test(always)
    for column in tree.find_all(exp.Column) if len(list(tree.find_all(exp.Table))) == 1 else ():
        column.set("table", None)
    keywords = Dialect.get_or_raise(dialect).tokenizer_class.KEYWORDS
    for name in tree.find_all(exp.Identifier):
        if re.fullmatch(r"[a-z]\w*" if dialect == "postgres" else r"(?i)[a-z]\w*", name.name, re.ASCII):
            is_reserved = name.name.upper() in keywords or name.name.lower() in _RESERVED
            name.set("quoted", name.quoted and (is_reserved or (dialect == "postgres" and not name.name.islower())))
    return tree.sql(dialect)


@_remembered(16)
def _sample(database: Database, table: Table, query: str) -> list[dict[str, str]]:
    try:
        rows = database.run(query, limit=SAMPLE).rows
    except QueryError:  # A correlated subquery cannot run alone.
        return []
    labels = [column.label for column in table.columns]
    return [dict(zip(labels, map(_sayable, row), strict=False)) for row in rows]


def _everything(database: Database, table: Table) -> list[dict[str, str]]:
    return _sample(database, table, f"SELECT * FROM {quote(table.name)}")


@_remembered(256)
def _identifier(database: Database, table: Table) -> str:
    """The label of the column by which people would tell the rows apart."""
    everything = _everything(database, table)

    def tells_apart(column: Column) -> tuple[bool, bool, float]:
        cells = [record[column.label] for record in everything]
        spread = len({cell for cell in cells if 0 < len(cell) <= 40}) / max(len(cells), 1)
        words = (cell[:1].isalpha() and values.type_of(cell) == "text" for cell in cells)
        wordy = spread > 0.7 and sum(words) > len(cells) / 2
        return spread > 0.7 and bool(_NAMING.search(column.label)), wordy, round(spread, 1)

    return max(table.columns, key=tells_apart).label


def records(database: Database, place: Place) -> Records:
    table = place.table
    picks = not isinstance(place.scope, exp.Insert) and place.scope.args.get("where")
    chosen = (
        _sample(database, table, scope_query(place, "*", database.dialect, without_own_test=False)) if picks else []
    )
    others = [record for record in _everything(database, table) if record not in chosen]
    return Records(chosen, others, _identifier(database, table))


def _implied(database: Database, place: Place, siblings: list[Place]) -> bool:
    """Whether rows that share another of the new row's values all hold this value too."""
    assert place.column is not None
    rows = _everything(database, place.table)
    for sibling in siblings:
        if sibling.column and sibling.column != place.column:
            alike = [row for row in rows if values.key(row[sibling.column.label]) == values.key(sibling.value)]
            if len(alike) >= 3 and {values.key(r[place.column.label]) for r in alike} == {values.key(place.value)}:
                return True
    return False


def _usual_type(cells: list[str]) -> str | None:
    return Counter(map(values.type_of, cells)).most_common(1)[0][0] if cells else None


def _rival_columns(database: Database, place: Place, everywhere: list[Place]) -> list[str]:
    assert place.column is not None
    used = {other.column for other in everywhere if other.table == place.table}
    usual = _usual_type(distinct(database, place.table, place.column))
    return [
        column.label
        for column in place.table.columns
        if column not in used and not column.is_key and _usual_type(distinct(database, place.table, column)) == usual
    ]


def rivals(database: Database, place: Place, everywhere: list[Place], schema: dict[str, Table]) -> list[str]:
    if place.column is None:
        needed = [other.column.name for other in everywhere if other.column and other.table == place.table]
        return [t.name for t in schema.values() if t != place.table and all(map(t.column, needed))]
    if place.role == "field":
        return _rival_columns(database, place, everywhere)
    found = distinct(database, place.table, place.column)
    if place.role == "target":
        query = scope_query(place, quote(place.column.name), database.dialect, without_own_test=True)
        found = [next(iter(row.values())) for row in _sample(database, place.table, query)] or found
    elif place.clause is None:
        siblings = [other for other in everywhere if other.role == "value" and other.table == place.table]
        found = [] if _implied(database, place, siblings) else found
    return [cell for cell in found if not values.is_blank(cell) and values.key(cell) != values.key(place.value)]


def foreign_columns(database: Database, place: Place, schema: dict[str, Table]) -> list[str]:
    """Other tables' columns that hold the same kind of value, and that could be taken for this table's."""
    assert place.column is not None
    usual = _usual_type(distinct(database, place.table, place.column))
    return [
        column.label
        for table in schema.values()
        for column in table.columns
        if " " in column.label
        and not (column.is_key or column.label.lower().endswith(" id") or place.table.column(column.label))
        and _usual_type(distinct(database, table, column)) == usual
    ]
