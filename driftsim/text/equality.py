"""Whether two written values are the same value, by their type."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from driftsim.text import values
from driftsim.text.quantities import Moment, Number, Quantity, parse

Rounding = Literal["none", "fine", "rough"]
"""How far a given number may be rounded: not at all, as a report would, or as it may after "about"."""

NOISE = Decimal("1e-9")
"""The relative error that floating point can explain."""
_MOST_ERROR = {"none": NOISE, "fine": Decimal("0.012"), "rough": Decimal("0.03")}


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


def _is_near(given: Decimal, wanted: Decimal, rounding: Rounding) -> bool:
    error = abs(given - wanted)
    if error <= min(NOISE * abs(wanted), Decimal("0.001")):
        return True
    if rounding == "none" or error > _MOST_ERROR[rounding] * abs(wanted):
        return False
    if error < min(Decimal("0.005"), abs(wanted) / 1000):  # The reference may be the one that was rounded.
        return True
    places = _places(given.normalize() if rounding == "rough" else given)
    # A count or a price is exact, so only a long fraction may lose all of its decimals. "1.2 million" is rounded.
    may_be_rounded = rounding == "rough" or places != 0 or _places(wanted.normalize()) > 2
    return may_be_rounded and error <= Decimal(1).scaleb(-places) / 2


def _on_one_scale(given: Number, wanted: Number) -> Iterator[tuple[Decimal, Decimal]]:
    """25% is 0.25, and also the 25 of a column that holds percentages."""
    if given.unit == wanted.unit or not (given.unit and wanted.unit):
        yield given.value, wanted.value
    if (given.unit, wanted.unit) == ("%", ""):
        yield given.value, wanted.value.scaleb(2)
    if (given.unit, wanted.unit) == ("", "%"):
        yield given.value.scaleb(2), wanted.value


def _same_moment(given: Moment, wanted: Moment, rounding: Rounding) -> bool:
    if given.offset is not None and wanted.offset is not None:
        return given.instant == wanted.instant and bool(given.day) == bool(wanted.day)
    clocks = given.clock == wanted.clock or (bool(given.day) and given.instant.time() == wanted.instant.time())
    if rounding == "none":
        return clocks and (given.year, given.day) == (wanted.year, wanted.day) and not (given.offset or wanted.offset)
    # A report may leave out the year, or the hour of a day, and may add what the reference lacks.
    years = given.year == wanted.year or None in (given.year, wanted.year)
    if given.day and wanted.day:
        return years and given.day == wanted.day and (clocks or None in (given.clock, wanted.clock))
    return not wanted.day and given.clock == wanted.clock


def same_quantity(given: Quantity, wanted: Quantity, rounding: Rounding = "none") -> bool:
    if isinstance(given, Number) and isinstance(wanted, Number):
        return any(_is_near(*pair, rounding) for pair in _on_one_scale(given, wanted))
    return isinstance(given, Moment) and isinstance(wanted, Moment) and _same_moment(given, wanted, rounding)


@lru_cache(maxsize=8192)
def text_key(text: str) -> values.Key:
    """Without case, accents, spacing or punctuation, but for the operators of a formula."""
    return values.key(re.sub(r"(?<=[\w)]) ?(?:\*\*|\^) ?(?=[\w(-])", "^", text))


def same(given: str, wanted: str, rounding: Rounding = "none") -> bool:
    """Numbers, dates and times by what they mean, and anything else by its words."""
    if given == wanted:
        return True
    if (readings := parse(given)) and (targets := parse(wanted)):
        if len(readings) == len(targets):  # Two dates in figures have their months in the same place.
            return same_quantity(readings[0], targets[0], rounding)
        return any(same_quantity(one, other, rounding) for one in readings for other in targets)
    return text_key(given) == text_key(wanted)
