"""Running a solution on a fresh copy of a task's environment, and grading it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from driftsim.core.records import Change, Solution, Task
from driftsim.environments.base import Conditions, Environment, Result, answer_keys
from driftsim.environments.registry import backend_of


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


def _reports_rightly(task: Task, environment: Environment, found: Sequence[str]) -> bool:
    if task.answer is not None and not found:
        return False
    keys = answer_keys(environment, task)
    return not keys or any(key.accepts(tuple(map(key.stated, found))) for key in keys)


def execute(task: Task, solution: Solution, planted: Sequence[Change] = ()) -> Outcome:
    backend = backend_of(task)
    with closing(backend.open(Conditions(planted, needs_look_ups=True))) as environment:
        results = tuple(environment.call(call) for call in solution)
        found = tuple(backend.values_in(results[-1].text)) if results else ()
        answered = _reports_rightly(task, environment, () if results and results[-1].error else found)
        return Outcome(bool(environment.grade(task)) and answered, results, found)
