"""The answer key of a query: its columns, what else they hold, and any order that was asked for."""

from collections.abc import Sequence

from sqlglot import exp

from driftsim.environments.answers.columns import Column
from driftsim.environments.answers.key import AnswerKey
from driftsim.environments.sql import lookups, ordering
from driftsim.environments.sql.database import Database, cell_text
from driftsim.environments.sql.places import Place
from driftsim.text import english, values


def _cells(database: Database, queries: Sequence[str], at: int = 0) -> tuple[str, ...]:
    rows = database.run(queries[-1]).rows
    return tuple(dict.fromkeys(text for row in rows if (text := cell_text(row[at])).strip()))


def _rivals(database: Database, shown: exp.Expr, found: Sequence[Place]) -> tuple[str, ...]:
    return tuple(
        cell
        for place in found
        if place.column and any(place.node.parent is node for node in shown.walk())
        for cell in lookups.distinct(database, place.table, place.column)
        if not values.is_blank(cell)
    )


def answer_key(database: Database, query: str, tree: exp.Expr, found: Sequence[Place], instruction: str) -> AnswerKey:
    names = database.run(query, limit=1).columns
    shown = tree.selects if isinstance(tree, exp.Query) and len(tree.selects) == len(names) else None
    columns = [
        Column(cells, english.spoken(name), _rivals(database, shown[at], found) if shown else ())
        for at, name in enumerate(names)
        if (cells := _cells(database, [query], at))
    ]
    if len(names) > 1 or not ordering.asks_for_an_order(instruction, tree):
        return AnswerKey(tuple(columns))
    orders = [
        _cells(database, ordering.with_ties_broken([tree], database.dialect, descending=flag)) for flag in (False, True)
    ]
    return AnswerKey(tuple(columns), tuple(order for order in orders if set(order) == set(columns[0].values)))
