"""Choosing among a task's cases, so that a run has the size and the balance that were asked for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from driftsim.core.records import Case, Rejection, Task
from driftsim.core.seeds import shuffled, stream

_SLACK = 2
"""By how many cases one kind may run ahead, so that a task with only that kind is not lost."""


class Mix:
    """Tasks are put to it in the order of their files, so its choices do not depend on timing."""

    def __init__(self, size: int | None, ask_share: float | None, seed: int, earlier: Iterable[bool] = ()) -> None:
        """`earlier` says, for each case that the run has, whether it needs asking."""
        self._size, self._share, self._seed = size, ask_share, seed
        self._keeps_all = size is None and ask_share is None
        self._kept = Counter(() if self._keeps_all else earlier)

    @property
    def room(self) -> int | None:
        return None if self._size is None else max(self._size - self._kept.total(), 0)

    def _excess(self, asking: int, other: int) -> float:
        if self._share is None:
            return 0
        return abs((1 - self._share) * (self._kept[True] + asking) - self._share * (self._kept[False] + other))

    def _chosen(self, cases: Sequence[Case]) -> list[Case]:
        cases = shuffled(cases, stream(self._seed, "mix", [case.id for case in cases]))
        asking, other = ([case for case in cases if case.needs_clarification == flag] for flag in (True, False))
        slack = 0 if self._share in (0, 1) else _SLACK
        most = len(cases) if self.room is None else self.room
        fitting = (
            (a, b)
            for a, b in product(range(len(asking) + 1), range(len(other) + 1))
            if a + b <= most and self._excess(a, b) <= max(slack, self._excess(0, 0))
        )
        a, b = max(fitting, key=lambda pair: (sum(pair), -self._excess(*pair)))
        return asking[:a] + other[:b]

    def take(self, rows: Sequence[Task | Case | Rejection]) -> list[Task | Case | Rejection]:
        """One task's rows, without the cases that do not fit."""
        if self._keeps_all:
            return list(rows)
        cases = self._chosen(list({row.id: row for row in rows if isinstance(row, Case)}.values()))
        self._kept.update(case.needs_clarification for case in cases)
        chosen = {case.id for case in cases}
        return [row for row in rows if not isinstance(row, Case) or row.id in chosen]
