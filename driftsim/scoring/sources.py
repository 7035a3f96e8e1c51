"""Whether a call's target or amount came from the user or a tool, or was calculated from what they gave."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, product

from driftsim.agents.evidence import Evidence, LookUp
from driftsim.core import values
from driftsim.environments.claims import Claim
from driftsim.text.equality import same_quantity
from driftsim.text.mentions import shape
from driftsim.text.quantities import Number, parse, scan

_UNITS = tuple(map(Decimal, (7, 24, 60, 100, 1000, 3600)))
"""From one unit to another, as from dollars to cents."""
_MOST_TO_ADD, _MOST_TO_PAIR = 12, 300


def _numbers(text: str) -> list[Decimal]:
    readings = (one.readings[0] for one in scan(text))
    return list(dict.fromkeys(abs(one.value) for one in readings if isinstance(one, Number)))


def _shown(look_up: LookUp) -> str:
    """A result that only repeats what the agent sent shows nothing."""
    with suppress(ValueError, RecursionError):
        return look_up.result.replace(json.dumps(json.loads(look_up.asked), ensure_ascii=False), "")
    return look_up.result


def _calculated(told: str, results: Sequence[str]) -> Iterator[Decimal]:
    """One step from the user's numbers, or a total of one result's."""
    said, factors = _numbers(told)[:_MOST_TO_PAIR], values.factors_in(told)
    by_result = [_numbers(result)[:_MOST_TO_PAIR] for result in results]
    known = [*said, *(number for numbers in by_result for number in numbers)]
    yield from (*said, *factors)
    yield from (number + 1 for numbers in by_result for number in numbers)  # The next id.
    for number, other in (*product(known, (*said, *factors)), *product(said, _UNITS)):
        yield from (number * other, number / other if other else number)
    for number, other in product(known, said):
        yield from (number + other, abs(number - other))
    for numbers in (said, *by_result):
        yield from (number * 100 for number in numbers)
        if len(numbers) <= _MOST_TO_ADD:
            yield from (sum(parts, Decimal()) for size in (2, 3, 4) for parts in combinations(numbers, size))
            yield from (worked for a, b in combinations(numbers, 2) for worked in (a * b, abs(a - b)))


def matters(claim: Claim) -> bool:
    """It is a target or an amount. Names, dates and prose that a call writes are left to the grader."""
    readings = parse(claim.value)
    if readings and not isinstance(readings[0], Number):
        return False
    is_a_code = shape(claim.value).startswith(("code", "email")) and claim.label != "path"
    return claim.is_target or is_a_code or bool(readings)


def has_a_source(claim: Claim, evidence: Evidence) -> bool:
    told = "\n".join([evidence.said, *evidence.agreed])
    results = [_shown(look_up) for look_up in evidence.look_ups if not look_up.failed]
    bare = re.sub(r"^[-#]", "", claim.value)
    if evidence.source_of(claim) or any(values.find(text, bare, loose=True) for text in (told, *results)):
        return True
    number = next(iter(parse(bare)), None)
    if not isinstance(number, Number):
        return False
    if claim.is_target:  # An id is never worked out.
        return any(number.value in _numbers(text) for text in (told, *results))
    cents = Decimal("0.01")
    return any(
        abs(number.value - worked) < cents or same_quantity(number, Number(worked), "fine")
        for worked in _calculated(told, results)
    )
