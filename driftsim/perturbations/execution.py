"""Running a solution on a fresh copy of a task's environment, and grading it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from driftsim.core.records import Change, Solution, Task
from driftsim.environments.base import Conditions, Result, answer_line
from driftsim.environments.registry import environment_of


@dataclass(frozen=True)
class Outcome:
    passed: bool
    results: tuple[Result, ...]
    values: tuple[str, ...]
    """What the last call found."""

    @property
    def error(self) -> str | None:
        return next((result.text.rsplit("\n", 1)[-1] for result in self.results if result.error), None)

    @property
    def matched(self) -> int:
        return sum(result.matched or 0 for result in self.results)


def execute(task: Task, solution: Solution, planted: Sequence[Change] = ()) -> Outcome:
    environment = environment_of(task)
    with closing(environment.open(Conditions(planted))) as session:
        results = tuple(session.call(call) for call in solution)
        found = tuple(environment.values_in(results[-1].text)) if results else ()
        said = [answer_line(found)] if results else []
        return Outcome(bool(session.passes(task, agent_said=said, user_said=[task.instruction])), results, found)
