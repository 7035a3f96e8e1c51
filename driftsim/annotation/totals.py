"""The rows under a table that sum the others up, whatever they are called."""

import math
from collections.abc import Sequence

from driftsim.annotation import numbers
from driftsim.annotation.columns import SUMMARIES
from driftsim.annotation.sheets import Sheet

_MOST_TOTALS = 3
_FEWEST_ROWS = 5
"""Among fewer, a label can be the sum of those above it by chance."""
_ROUNDING = 0.051
"""A mean may be shown with one decimal."""


def _sums_up(cell: str, above: Sequence[str]) -> bool:
    """It is their sum or their mean, and could not be one more of them."""
    found = [number for one in above if (number := numbers.number(one)) is not None]
    if (value := numbers.number(cell)) is None or len(found) < _FEWEST_ROWS:
        return False
    is_the_mean = abs(value - math.fsum(found) / len(found)) <= _ROUNDING
    is_finer = not value.is_integer() and all(number.is_integer() for number in found)
    return (math.isclose(value, math.fsum(found)) and value > 2 * max(found)) or (is_the_mean and is_finer)


def closing_totals(sheet: Sheet) -> set[int]:
    """Their places among the sheet's rows."""
    every, totals = list(sheet.columns.values()), set[int]()
    for at in range(max(len(sheet.lines) - _MOST_TOTALS, 0), len(sheet.lines)):
        name, end = every[0][at], min(totals, default=at)
        is_named_so = name.casefold().rstrip(":") in SUMMARIES and every[0].count(name) == 1
        summed = [_sums_up(cells[at], cells[:end]) for cells in every if numbers.number(cells[at]) is not None]
        if is_named_so or sum(summed) > max(len(summed) / 2, 1):
            totals.add(at)
    return totals
