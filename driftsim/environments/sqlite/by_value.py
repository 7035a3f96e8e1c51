"""SQL functions that sort as a person would, where a column keeps its numbers or dates as text."""

import sqlite3
from typing import Any

from sqlglot import exp

from driftsim.environments.sql.ordering import sort_keys
from driftsim.text.quantities import Number, parse

BY_VALUE = "driftsim_by_value"
EXTREMES = ("driftsim_least", "driftsim_most")


def _by_value(cell: object) -> float | None:
    if not isinstance(cell, str):
        return cell if isinstance(cell, int | float) else None
    if not (readings := parse(cell)):
        return None
    return float(readings[0].value) if isinstance(readings[0], Number) else readings[0].instant.timestamp()


class _Least:
    pick: Any = min

    def __init__(self) -> None:
        self._cells: set[Any] = set()

    def step(self, cell: object) -> None:
        self._cells.add(cell)

    def finalize(self) -> Any:
        cells = self._cells - {None}
        if typed := [cell for cell in cells if _by_value(cell) is not None]:
            return self.pick(typed, key=_by_value)
        return self.pick(cells, key=str, default=None)


class _Most(_Least):
    pick = max


def add_functions(connection: sqlite3.Connection) -> None:
    connection.create_function(BY_VALUE, 1, _by_value, deterministic=True)
    for name, kind in zip(EXTREMES, (_Least, _Most), strict=True):
        connection.create_aggregate(name, 1, kind)


def sort_by_value(select: exp.Select) -> None:
    keys = []
    for key in sort_keys(select):
        if not isinstance(key.this, exp.Literal):
            typed = exp.Anonymous(this=BY_VALUE, expressions=[key.this.copy()])
            keys.append(exp.Ordered(this=typed, desc=key.args.get("desc"), nulls_first=False))
        keys.append(key)
    if keys:
        select.args["order"].set("expressions", keys)
    for extreme in list(select.find_all(exp.Max, exp.Min)):
        if not extreme.expressions and not isinstance(extreme.this, exp.Distinct):
            name = EXTREMES[isinstance(extreme, exp.Max)]
            extreme.replace(exp.Anonymous(this=name, expressions=[extreme.this]))
