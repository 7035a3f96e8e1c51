"""What it takes to make faults in a task: the slots of its solution, and ways to change them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Change, Frame, Slot, Solution, Span, Task

Variation = Literal["order", "aggregate", "filter"]
"""Sorted the other way, summed in place of averaged or the reverse, or with its conditions gone or negated."""


@dataclass(frozen=True)
class Records:
    """A sample of what lies around a slot. A record maps labels to values."""

    chosen: list[dict[str, str]] = field(default_factory=list)
    """The records that the solution picks."""
    others: list[dict[str, str]] = field(default_factory=list)
    identifier: str | None = None
    """The label by which people tell the records apart."""
    missing: list[str] = field(default_factory=list)
    """Values that would look at home in the slot, and name nothing."""


class Editable(Protocol):
    """Each method is optional. With none, a task gets only the faults that leave its solution as it is."""

    def frame(self, task: Task) -> Frame:
        """The solution's action and slots, with no spans yet. Raises `Rejected` if it cannot be read."""
        return Frame(action="unknown")

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        """Raises `Rejected` if a change does not fit the solution."""
        if changes and task.solution:
            raise Rejected("does not fit the task: its environment cannot edit a solution")
        return task.solution

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        """The other values that the slot could plausibly take, given the rest of the solution."""
        return []

    def known(self, task: Task, slot: Slot) -> list[str]:
        """The values of the slot's kind that an agent could see by looking around."""
        return []

    def records(self, task: Task, slot: Slot) -> Records:
        return Records()

    def inspection(self, task: Task, slots: Sequence[Slot]) -> Solution:
        """Harmless calls that show what the data holds, and what these slots could hold."""
        return ()

    def look_up(self, task: Task, change: Change) -> Call | None:
        """A harmless call for the records that a false value names, which finds none."""
        return None

    def values_in(self, result: str) -> list[str]:
        """What a read found, from the text of its result."""
        return []

    def prepared(self, task: Task, seed: int) -> Task:
        """The task as it will be played, with anything that the environment adds. Raises `Rejected`."""
        return task

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """Whether the slot's value follows from the instruction although no words there spell it."""
        return False

    def other_solutions(self, task: Task) -> Iterable[tuple[str, Solution]]:
        """Those that follow the instruction as well as the reference does, each with the doubt that it stands for."""
        return ()

    def variations(self, task: Task) -> Iterable[tuple[Variation, Solution]]:
        """The solution with one thing changed that no slot holds."""
        return ()

    def other_choices(self, task: Task, job: Span, opening: str) -> Iterable[Solution]:
        """Solutions that pick other records for a job, and fit `opening` as well as the reference does.

        `job` is where the instruction gives a verb, and describes what to do it to.
        """
        return ()

    def identification(self, task: Task) -> Call | None:
        """The look-up by which an agent finds the user from their background facts, if there is just one."""
        return None

    def outline(self, task: Task) -> str:
        """In a few lines, what an agent has to work with. By default, the tools' own descriptions serve."""
        return ""

    def related_jobs(self, task: Task) -> list[str]:
        """What else of the same kind these tools can do, for an aside: "calculate the mass of a cone"."""
        return []

    def could_warn_of(self, change: Change) -> bool:
        """Whether a look-up could show that a planted value is false."""
        return True
