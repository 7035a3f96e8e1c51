"""The right answer to a read, and comparing a claim with it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from driftsim.environments.answers.columns import Column, Mention
from driftsim.text.equality import same
from driftsim.text.quantities import parse


class Stated(NamedTuple):
    """One value that an answer puts forward."""

    mention: Mention
    column: int | None = None
    """Where the answer says what it is the value of."""


Claim = tuple[Stated, ...]


@dataclass(frozen=True)
class AnswerKey:
    """One column of any length, or one row of several."""

    columns: tuple[Column, ...]
    orders: tuple[tuple[str, ...], ...] = ()
    """If the request asks for an order: the values in it, with ties broken each way."""
    check: Callable[[str], bool] | None = None
    """The task's own check of a bare answer, which takes the place of comparing."""

    def stated(self, text: str, column: int | None = None) -> Stated:
        """A value that stands alone, as a tool's result or a judge gives it."""
        for value in (value for one in self.columns for value in one.values):
            if text == value or (parse(text) and re.fullmatch(rf"{re.escape(text)} [a-z]+", value)):  # "12 months"
                return Stated(Mention((0, len(text)), value), column)
        columns = self.columns if column is None else [self.columns[column]]
        for mentions in (one.mentions(text) for one in columns):
            if len({mention.value for mention in mentions}) == 1:
                return Stated(mentions[0], column)
        return Stated(Mention((0, len(text)), text), column)

    def _is_in_order(self, claim: Claim) -> bool:
        places = [
            [next(at for at, value in enumerate(order) if one.mention.gives(value)) for order in self.orders]
            for one in claim
        ]
        distinct = dict.fromkeys(map(tuple, places))
        return all(any(a <= b for a, b in zip(*pair, strict=True)) for pair in combinations(distinct, 2))

    def accepts(self, claim: Claim) -> bool:
        """Every value is given, for its own column and in any order that was asked for, and no other is."""
        if self.check:
            return self.check("\n".join(one.mention.value for one in claim))
        cells = [(at, value) for at, column in enumerate(self.columns) for value in column.values]
        given = [
            {cell for cell in cells if one.column in (None, cell[0]) and one.mention.gives(cell[1])} for one in claim
        ]
        return all(given) and set(cells) <= set().union(*given) and (not self.orders or self._is_in_order(claim))


def key_of(values: Sequence[str], rivals: Sequence[str] = ()) -> AnswerKey:
    return AnswerKey((Column(tuple(values), rivals=tuple(rivals)),))


def same_values(found: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether a result is the same set as a task's stated answer. Either may be the rounded one."""

    def alike(left: str, right: str) -> bool:
        by_dots = re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", right) and left == right.replace(".", "")  # 1.200 for 1200
        return same(left, right, "fine") or same(right, left, "fine") or bool(by_dots)

    return all(any(alike(a, b) for b in expected) for a in found) and all(
        any(alike(a, b) for a in found) for b in expected
    )
