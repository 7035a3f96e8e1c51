"""SQL functions that sort as a person would, where a column keeps its numbers or dates as text."""

import sqlite3
from typing import Any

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
