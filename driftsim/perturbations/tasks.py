"""Verifying a task: its solution passes, doing nothing fails, and its instruction determines it."""

from driftsim.core import values
from driftsim.core.errors import Rejected
from driftsim.core.records import Slot, Task
from driftsim.environments.answers import same_values
from driftsim.environments.base import Environment
from driftsim.environments.registry import environment_of
from driftsim.perturbations.execution import execute
from driftsim.perturbations.frames import ground


def _preview(found: tuple[str, ...]) -> str:
    return str(list(found[:4]))[:120]


def _is_determined(slot: Slot, task: Task, environment: Environment) -> bool:
    if slot.spans or not slot.value.strip():
        return True
    in_the_data = values.key(slot.value) in map(values.key, environment.known(task.solution, slot))
    if task.answer is not None:
        # A read may go by way of values that it looks up, and "none" or "any" is a comparison with zero.
        return in_the_data or slot.value == "0"
    # That a value is somewhere in the data does not tell an agent to write it, unless it marks a blank.
    return in_the_data and values.is_blank(slot.value)


def verify_task(task: Task) -> Task:
    """The task with its frame and its answer. Raises `Rejected` with the reason if it is not sound."""
    environment = environment_of(task)
    outcome = execute(task, task.solution)
    if outcome.error:
        raise Rejected(f"the solution does not run: {outcome.error.removeprefix('Error: ')}")
    frame = ground(task, environment)
    if frame.action == "read":
        if not outcome.values:
            raise Rejected("the solution finds nothing")
        if task.answer is not None and not same_values(outcome.values, task.answer):
            found, wanted = _preview(outcome.values), _preview(task.answer)
            raise Rejected(f"the solution contradicts the expected answer: it gives {found}, not {wanted}")
        task = task.model_copy(update={"answer": tuple(dict.fromkeys(outcome.values))})
    if execute(task, ()).passed:
        raise Rejected("doing nothing passes the check: the solution changes nothing")
    if not execute(task, task.solution).passed:
        raise Rejected("the solution fails its own check: it gives another result each time, or a wrong one")
    for slot in frame.having("target", "value"):
        if not _is_determined(slot, task, environment):
            raise Rejected(f"the instruction does not give a value: {slot.label} is {slot.value[:80]!r}")
    return task.model_copy(update={"frame": frame, "verified": True})
