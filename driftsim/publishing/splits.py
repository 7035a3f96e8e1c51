"""Which tasks go to the test split. It depends on each task alone, so it holds as a run grows."""

from typing import Literal, Self
from warnings import warn

from driftsim.core.errors import InputError
from driftsim.core.records import Record, Task
from driftsim.core.seeds import digest
from driftsim.text import values

SplitBy = Literal["solution", "database", "tool", "instruction"]


def _words(text: str) -> list[str]:
    return [word for word in values.key(text) if any(character.isalnum() for character in word)]


class Split(Record):
    by: SplitBy = "solution"
    test_share: float = 0.1

    def _group(self, task: Task) -> list[str]:
        if self.by == "database" and task.fixture:
            return [task.fixture.name]
        if self.by == "instruction" or not task.solution:
            return _words(task.instruction)
        if self.by == "tool" and task.environment not in ("sql", "postgres", "shell"):
            return [task.solution[-1].tool]
        said = (
            f"{call.tool} {' '.join(str(one) for _, one in sorted(call.arguments.items()))}" for call in task.solution
        )
        return _words(" ".join(said))

    def of(self, task: Task) -> str:
        return "test" if int(digest("split", self._group(task)), 16) / 16**16 < self.test_share else "train"

    def check_follows(self, earlier: Self, where: object) -> None:
        if self.by != earlier.by:
            raise InputError(
                f"{where} is split by {earlier.by}, and another rule would move test rows to train. Export with "
                f"--split-by {earlier.by} --test-share {earlier.test_share:g}, or choose another place"
            )
        if self.test_share < earlier.test_share:
            warn(f"{where} had a test share of {earlier.test_share:g}, so some test rows move to train", stacklevel=2)
