"""Expected arguments, and whether a call gives them.

An expected value is plain JSON, and any part of it may be `{"any_of": [...], "optional": true}` or
`{"example": ...}`, for which every valid value passes.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from driftsim.environments.calls.tools import Tool, as_bfcl_compares
from driftsim.text import english
from driftsim.text.equality import same
from driftsim.text.quantities import parse

Path = list[str | int]
A = TypeVar("A")
B = TypeVar("B")

_A_LABEL = re.compile(r"(?i)\b(?:version|release|code|sku)$")
"""Version 3.10 is not 3.1."""
_A_SEQUENCE = re.compile(
    r"(?i)\b(?:in (?:\w+ )?order|order(?:ed| of| by| in which)|sequen\w+|sort\w*|rank\w*|priorit\w+|first"
    r"|route|stops|waypoints|steps|path|coordinates|range|arg\w*|command|columns|series|segments|legs)\b"
)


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


def _same(given: Any, wanted: Any, tool: Tool, path: Path) -> bool:
    if isinstance(given, str) and isinstance(wanted, str):
        if tool.lenient and as_bfcl_compares(given) == as_bfcl_compares(wanted):
            return True
        is_a_label = path and _A_LABEL.search(english.spoken(str(path[-1]))) and parse(given) and parse(wanted)
        return given.strip() == wanted.strip() if is_a_label else same(given, wanted)
    if isinstance(given, bool) != isinstance(wanted, bool):
        return False
    inexact = isinstance(given, float) and isinstance(wanted, float)
    return math.isclose(given, wanted) if inexact else bool(given == wanted)


def _is_a_set(items: list[Any], tool: Tool, path: Path, siblings: Iterable[Any]) -> bool:
    """Guests are, and a route, a pair of coordinates or a list that another one runs beside are not."""
    schema, name = tool.schema_at(path), english.spoken(str(path[-1]))
    if schema.get("uniqueItems"):
        return True
    runs_beside = sum(isinstance(other, list) and len(other) == len(items) for other in siblings) > 1
    has_numbers = any(isinstance(item, int | float | list) for item in items) and not name.lower().endswith("ids")
    return not (runs_beside or has_numbers or _A_SEQUENCE.search(f"{name} {schema.get('description', '')}"))


def matches(given: Any, expected: Any, tool: Tool, path: Path, siblings: Iterable[Any] = ()) -> bool:
    """`siblings` are the values of the object that holds it."""
    if is_free(expected):
        return True
    if is_choice(expected):
        return any(matches(given, choice, tool, path, siblings) for choice in expected["any_of"])
    if isinstance(expected, list):
        if not isinstance(given, list) or len(given) != len(expected):
            return False
        if _is_a_set(given, tool, path, siblings):
            return pair_off(expected, given, lambda wanted, item: matches(item, wanted, tool, [*path, 0]))
        return all(matches(*pair, tool, [*path, at]) for at, pair in enumerate(zip(given, expected, strict=True)))
    if not isinstance(expected, dict) or not isinstance(given, dict):
        return _same(given, expected, tool, path)

    def agree(name: str) -> bool:
        """What one side leaves out stands for the default, and so does a null where none is expected."""
        default = tool.schema_at([*path, name]).get("default")
        if given.get(name) is None and may_be_absent(expected.get(name)):
            return True
        stands_in = given.get(name) is None and expected.get(name, default) is not None
        value = default if stands_in else given.get(name, default)
        return matches(value, expected.get(name, default), tool, [*path, name], given.values())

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
