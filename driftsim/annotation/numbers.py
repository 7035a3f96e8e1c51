"""Labels that are numbers. Whether 1,000 is a thousand or one is told from the other labels."""

import math
import re
from collections.abc import Collection

_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def readings(text: str) -> dict[str, float]:
    """By the decimal mark that each assumes. The key is empty if the number shows neither mark."""
    found = {}
    if _PLAIN.fullmatch(text):
        found["".join(re.findall(r"[.,]", text))] = float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        found[{",": ".", ".": ","}.get(grouped[1], "")] = float(text.replace(grouped[1], "").replace(",", "."))
    return {mark: number for mark, number in found.items() if math.isfinite(number)}


def decimal_mark(texts: Collection[str]) -> str | None:
    """None if some label has two readings, and the others do not say which holds."""
    every = [readings(text) for text in texts]
    unsure, sure = [one for one in every if len(one) > 1], [one for one in every if len(one) == 1]
    marks = {mark for one in sure for mark in one} - {""}
    if not unsure or len(marks) == 1:
        return next(iter(marks), ".")
    numbers = {number for one in sure for number in one.values()}
    has_twins = [mark for mark in ".," if any(one[mark] in numbers for one in unsure)]
    if len(has_twins) == 1 and max(abs(one[has_twins[0]]) for one in unsure) >= 1000:
        return has_twins[0]
    return "." if all(abs(one["."]) < 1000 for one in unsure) else None


def number(text: str, mark: str = ".") -> float | None:
    found = readings(text)
    return found.get(mark, next(iter(found.values()), None))
