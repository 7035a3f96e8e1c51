"""Expected arguments, and whether a call gives them.

An expected value is plain JSON, and any part of it may be `{"any_of": [...], "optional": true}` or
`{"example": ...}`, for which every valid value passes.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from driftsim.core import dates, values
from driftsim.environments.calls.tools import Tool

Path = list[str | int]
A = TypeVar("A")
B = TypeVar("B")


def is_choice(expected: object) -> bool:
    return (
        isinstance(expected, dict)
        and isinstance(expected.get("any_of"), list)
        and expected.keys() <= {"any_of", "optional"}
    )


def is_free(expected: object) -> bool:
    return isinstance(expected, dict) and expected.keys() == {"example"}


def may_be_absent(expected: Any) -> bool:
    return is_free(expected) or (is_choice(expected) and bool(expected.get("optional")))


def first_of(expected: Any, tool: Tool, path: Path) -> Any:
    """One value that passes, without what may be left out."""
    if is_free(expected):
        return expected["example"]
    if is_choice(expected):
        return first_of(expected["any_of"][0], tool, path) if expected["any_of"] else ""
    if isinstance(expected, dict):
        required = tool.schema_at(path).get("required", ())
        kept = (name for name, part in expected.items() if name in required or not may_be_absent(part))
        return {name: first_of(expected[name], tool, [*path, name]) for name in kept}
    if isinstance(expected, list):
        return [first_of(part, tool, [*path, at]) for at, part in enumerate(expected)]
    return expected


def _same(given: Any, wanted: Any) -> bool:
    if isinstance(given, str) and isinstance(wanted, str):
        same_day = (day := dates.parse(wanted)) is not None and day == dates.parse(given)
        return same_day or values.key(given) == values.key(wanted)
    if isinstance(given, bool) != isinstance(wanted, bool):
        return False
    inexact = isinstance(given, float) and isinstance(wanted, float)
    return math.isclose(given, wanted) if inexact else bool(given == wanted)


def matches(given: Any, expected: Any, tool: Tool, path: Path) -> bool:
    if is_free(expected):
        return True
    if is_choice(expected):
        return any(matches(given, choice, tool, path) for choice in expected["any_of"])
    if isinstance(expected, list):
        return (
            isinstance(given, list)
            and len(given) == len(expected)
            and all(matches(*pair, tool, [*path, at]) for at, pair in enumerate(zip(given, expected, strict=True)))
        )
    if not isinstance(expected, dict) or not isinstance(given, dict):
        return _same(given, expected)

    def agree(name: str) -> bool:
        """What one side leaves out stands for the default."""
        default = tool.schema_at([*path, name]).get("default")
        if given.get(name) is None and may_be_absent(expected.get(name)):
            return True
        return matches(given.get(name, default), expected.get(name, default), tool, [*path, name])

    return all(map(agree, given.keys() | expected.keys()))


def pair_off(wanted: Sequence[A], given: Sequence[B], fits: Callable[[A, B], bool]) -> bool:
    """Whether each wanted item can have a given one of its own."""
    owners: dict[int, A] = {}

    def place(item: A, tried: set[int]) -> bool:
        for at, candidate in enumerate(given):
            if at not in tried and fits(item, candidate):
                tried.add(at)
                if at not in owners or place(owners[at], tried):
                    owners[at] = item
                    return True
        return False

    return all(place(item, set()) for item in wanted)
