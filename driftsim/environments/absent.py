"""The environment of an instruction that came with no solution: no tools, no data, and no verdict."""

from collections.abc import Sequence
from typing import Any, Self

from driftsim.core.records import Call, Change, Frame, Slot, Solution, Task
from driftsim.environments.base import Records, Result


class NoEnvironment:
    def __init__(self) -> None:
        self.tools: list[dict[str, Any]] = []

    def open(self) -> Self:
        return self

    def call(self, call: Call) -> Result:
        return Result(f"Error: there is no tool '{call.tool[:100]}'", error=True, malformed=True)

    def passes(self, task: Task, *, agent_said: Sequence[str], user_said: Sequence[str]) -> None:
        return None

    def close(self) -> None:
        pass

    def is_risky(self, call: Call) -> bool:
        return False

    def values_in(self, result: str) -> list[str]:
        return []

    def frame(self, solution: Solution) -> Frame:
        return Frame(action="unknown")

    def rewrite(self, solution: Solution, changes: Sequence[Change]) -> Solution:
        return ()

    def known(self, solution: Solution, slot: Slot) -> list[str]:
        return []

    def rivals(self, solution: Solution, slot: Slot) -> list[str]:
        return []

    def records(self, solution: Solution, slot: Slot) -> Records:
        return Records()

    def inspection(self, solution: Solution, slots: Sequence[Slot]) -> Solution:
        return ()
