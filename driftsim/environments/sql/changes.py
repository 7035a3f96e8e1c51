"""Whether two sets of changed rows are the same change, whatever ids the database gave the new ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from sqlglot import exp

from driftsim.environments.calls.expected import pair_off
from driftsim.environments.sql import statements
from driftsim.environments.sql.database import Database, cell_text
from driftsim.text import values
from driftsim.text.equality import same, text_key

Row = tuple[Any, ...]
Difference = dict[tuple[str, Row], int]
"""For each table and row, how many copies were added or, if negative, removed."""

_MOST_ROWS_TO_PAIR = 200


def _generated_columns(database: Database, table: str) -> list[int]:
    return [at for at, column in enumerate(database.columns(table)) if column.is_generated]


def tables_given_no_id(query: str, database: Database) -> Iterator[str]:
    """Those into which the query inserts rows, and leaves their ids to the database."""
    for insert in (
        insert for tree in statements.parse(query, database.dialect) for insert in tree.find_all(exp.Insert)
    ):
        table = next(insert.this.find_all(exp.Table)).name
        names = [column.name.lower() for column in database.columns(table)]
        listed = [column.name.lower() for column in insert.this.expressions] or names
        rows = [row.expressions for row in insert.expression.find_all(exp.Tuple)] if insert.expression else []
        blank = {name for row in rows for name, cell in zip(listed, row, strict=False) if isinstance(cell, exp.Null)}
        given = set(listed) - blank
        if given.isdisjoint(names[at] for at in _generated_columns(database, table)):
            yield table.lower()


def _references(database: Database, table: str) -> Iterator[tuple[int, str]]:
    names = [column.name.lower() for column in database.columns(table)]
    return ((names.index(column.lower()), parent.lower()) for column, parent in database.references(table))


def without_generated_ids(changed: Difference, start: Database, tables: Collection[str]) -> Difference:
    """In these tables a new row's id is blanked, and a reference to it is replaced by the row's other cells."""
    new_rows: dict[tuple[str, object], Row] = {}
    blanked: dict[tuple[str, Row], Row] = {}
    for table in {table for table, _ in changed if table.lower() in tables}:
        generated = _generated_columns(start, table)
        rows = {row: count for (name, row), count in changed.items() if name == table}
        old_ids = {row[at] for row, count in rows.items() if count < 0 for at in generated}
        for row in (
            row for row, count in rows.items() if count > 0 and old_ids.isdisjoint(row[at] for at in generated)
        ):
            blanked[table, row] = tuple(None if at in generated else cell for at, cell in enumerate(row))
            new_rows |= {(table.lower(), row[at]): blanked[table, row] for at in generated}
    parents = {table: dict(_references(start, table)) for table in {table for table, _ in changed}} if new_rows else {}
    result: Counter[tuple[str, Row]] = Counter()
    for (table, row), count in changed.items():
        cells = enumerate(blanked.get((table, row), row))
        links = parents.get(table, {})
        result[table, tuple(new_rows.get((links.get(at, ""), cell), cell) for at, cell in cells)] += count
    return dict(result)


def _key(cell: object) -> values.Key:
    if isinstance(cell, bytes):
        return (cell.hex(),)
    text = cell_text(cell)
    return ("-", *text_key(text)) if text.startswith("-") else text_key(text)


def _is_text(cell: object) -> bool:
    """ "1,500" is, and would not add up in a column of numbers."""
    return isinstance(cell, str) and not re.fullmatch(r"-?[\d.]*", cell.strip())


def _net(changed: Difference) -> list[tuple[tuple[object, ...], Row]]:
    """Without changes of spelling alone. Each row comes with its table, its count and its cells' keys."""
    net, samples = Counter[tuple[object, ...]](), dict[tuple[object, ...], Row]()
    for (table, row), count in changed.items():
        net[key := (table, *map(_key, row), *map(_is_text, row))] += count
        samples[key] = row
    return [((count, *key), samples[key]) for key, count in net.items() if count]


def _same_cell(given: object, wanted: object, reference: str) -> bool:
    if _key(given) == _key(wanted):
        return not (isinstance(wanted, int | float) and _is_text(given))
    if isinstance(given, str) and isinstance(wanted, str):
        return same(given, wanted)
    if isinstance(given, int | float) and isinstance(wanted, float) and cell_text(wanted) not in reference:
        return given == round(wanted, 2) and abs(given - wanted) < abs(wanted) / 100  # The solution worked it out.
    return False


def same_change(found: Difference, wanted: Difference, reference: str) -> bool:
    """Cells are compared by type. A number that the `reference` SQL calculates may be rounded to cents."""
    ours, theirs = dict(_net(wanted)), dict(_net(found))
    missing, extra = ([item for item in a.items() if item[0] not in b] for a, b in ((ours, theirs), (theirs, ours)))

    def fits(one: tuple[tuple[object, ...], Row], other: tuple[tuple[object, ...], Row]) -> bool:
        alike = one[0][:2] == other[0][:2] and len(one[1]) == len(other[1])
        return alike and all(map(partial(_same_cell, reference=reference), other[1], one[1]))

    return len(missing) == len(extra) <= _MOST_ROWS_TO_PAIR and pair_off(missing, extra, fits)
