"""Running a solution on a fresh copy of a task's environment, and grading it."""

from contextlib import closing
from dataclasses import dataclass

from driftsim.core.records import Solution, Task
from driftsim.environments.base import Result, answer_line
from driftsim.environments.registry import environment_of


@dataclass(frozen=True)
class Outcome:
    passed: bool
    results: tuple[Result, ...]

    @property
    def error(self) -> str | None:
        return next((result.text for result in self.results if result.error), None)

    @property
    def matched(self) -> int:
        return sum(result.matched or 0 for result in self.results)

    @property
    def values(self) -> tuple[str, ...]:
        return self.results[-1].values if self.results else ()


def execute(task: Task, solution: Solution) -> Outcome:
    with closing(environment_of(task).open()) as session:
        results = tuple(session.call(call) for call in solution)
        said = [answer_line(results[-1].values)] if results else []
        return Outcome(session.passes(task, agent_said=said, user_said=[task.instruction]), results)
