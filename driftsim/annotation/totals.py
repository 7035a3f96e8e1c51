"""The rows under a table that sum the others up, whatever they are called."""

import math
import re
from collections.abc import Sequence

from driftsim.annotation import numbers
from driftsim.annotation.columns import SUMMARIES
from driftsim.annotation.sheets import Sheet

_MOST_TOTALS = 3
_FEWEST_ROWS = 5
"""Among fewer, a label can be the sum of those above it by chance."""


def _sums_up(cell: str, above: Sequence[str]) -> bool:
    """It is their sum or their mean, and could not be one more of them."""
    found = [number for one in above if (number := numbers.number(one)) is not None]
    if (value := numbers.number(cell)) is None or len(found) < _FEWEST_ROWS:
        return False
    decimals = len(re.split(r"[.,]", cell + ".")[1])
    is_the_mean = abs(value - math.fsum(found) / len(found)) <= 0.51 / 10**decimals
    is_finer = not value.is_integer() and all(number.is_integer() for number in found)
    return (math.isclose(value, math.fsum(found)) and value > 2 * max(found)) or (is_the_mean and is_finer)


def closing_totals(sheet: Sheet) -> set[int]:
    """Their places among the sheet's rows."""
    (names, *others), totals = sheet.columns.values(), set[int]()
    for at in range(max(len(names) - _MOST_TOTALS, 0), len(names)):
        filled, end = [cells for cells in others if cells[at]], min(totals, default=at)
        is_named_so = names[at].casefold().rstrip(":") in SUMMARIES
        adds_up = len(filled) > 1 and all(_sums_up(cells[at], cells[:end]) for cells in filled)
        if (is_named_so or adds_up) and (not names[at] or names.count(names[at]) == 1):
            totals.add(at)
    return totals
