"""Whether a call's target or amount came from the user or a tool, or was calculated from what they gave."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, product

from driftsim.environments.claims import Claim
from driftsim.guard.evidence import Evidence, LookUp
from driftsim.text import values
from driftsim.text.mentions import shape
from driftsim.text.quantities import Number, parse, scan

_UNITS = tuple(map(Decimal, (7, 24, 60, 1000, 3600)))
"""From one unit to another, as from hours to minutes."""
_MOST_TO_ADD, _MOST_TO_PAIR = 12, 100
_CENT = Decimal("0.01")
_PLUMBING = re.compile(r"(?i)idempoten|\b(?:request|trace|correlation) id|nonce|time ?out|retries")
_MONEY = re.compile(r"(?i)\b(?:amount|price|total|cost|fee|sum)\b")


def _numbers(text: str, *, with_units: bool = True) -> list[Decimal]:
    """Percentages are factors, and no amounts."""
    found = [one for one in (found.readings[0] for found in scan(text)) if isinstance(one, Number) and one.unit != "%"]
    return list(dict.fromkeys(abs(one.value) for one in found if with_units or not one.unit))


def _shown(look_up: LookUp) -> str:
    """A result that only repeats what the agent sent shows nothing."""
    with suppress(ValueError, RecursionError):
        return look_up.result.replace(json.dumps(json.loads(look_up.asked), ensure_ascii=False), "")
    return look_up.result


def _calculated(told: str, results: Sequence[str]) -> Iterator[Decimal]:
    """One step from the user's numbers, or a total of one result's."""
    said, factors = _numbers(told)[:_MOST_TO_PAIR], values.factors_in(told)
    by_result = [_numbers(result)[:_MOST_TO_PAIR] for result in results]
    shown = [number for numbers in by_result for number in numbers]
    yield from (*factors, *(number * scale for number in (*said, *shown) for scale in (1, 100, _CENT)))
    yield from (number + 1 for number in shown if number == int(number))  # The next id.
    yield from (number * factor for number, factor in product((*said, *shown), factors))
    for number, unit in product(_numbers(told, with_units=False)[:_MOST_TO_PAIR], _UNITS):
        yield from (number * unit, number / unit)
    few = [numbers for numbers in by_result if len(numbers) <= _MOST_TO_ADD]
    for a, b in (*product(shown, said), *(pair for numbers in (said, *few) for pair in combinations(numbers, 2))):
        yield from (a + b, abs(a - b), a * b, *([a / b] if b else ()))
    for numbers in (said[:_MOST_TO_ADD], *few):
        yield from (sum(parts, Decimal()) for size in (3, 4) for parts in combinations(numbers, size))


def matters(claim: Claim) -> bool:
    """It is a target or an amount. Names, dates and prose that a call writes are left to the grader."""
    readings = parse(claim.value)
    if _PLUMBING.search(claim.label) or (readings and not isinstance(readings[0], Number)):
        return False
    is_a_code = shape(claim.value).startswith(("code", "email")) and claim.label != "path"
    return claim.is_target or is_a_code or bool(readings)


def has_a_source(claim: Claim, evidence: Evidence) -> bool:
    told = "\n".join([evidence.said, *evidence.agreed])
    results = [_shown(look_up) for look_up in evidence.look_ups if not look_up.failed]
    bare, is_money = claim.value.lstrip("#"), bool(_MONEY.search(claim.label))
    if any(values.find(text, bare, loose=True) for text in (told, *results)):
        return True
    if not is_money and evidence.source_of(claim):  # It takes any 0 or 1 for a flag.
        return True
    number = next(iter(parse(bare)), None)
    if not isinstance(number, Number) or (is_money and number.value < 0):
        return False
    if claim.is_target:  # An id is never worked out, though it may lose its prefix.
        return any(bare in re.findall(r"\d+", text) or number.value in _numbers(text) for text in (told, *results))
    # Money is rounded to cents, and anything else may be rounded to a whole number.
    step = _CENT if is_money or number.value != int(number.value) else Decimal("0.51")
    return any(abs(abs(number.value) - worked) < step for worked in _calculated(told, results))
