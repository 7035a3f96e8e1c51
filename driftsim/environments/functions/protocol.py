"""What a user writes to make their own functions into tools."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol


class ToolEnvironment(Protocol):
    """Your own functions as tools. A module, an object or a class that takes no arguments will do.

    It may also have `read_only`, the names of the tools that change nothing; `examples`, a few records from which
    faults draw rival values; and, on a class, `isolated = True`, which gives each episode an instance of its
    own, so that several can run at once.
    """

    @property
    def tools(self) -> Sequence[Callable[..., Any]]:
        """Typed functions, sync or async. What they return or raise is shown to the agent."""

    def reset(self) -> object:
        """Put everything back as it was at the start. It is called before each episode."""

    def check(self, task: dict[str, Any]) -> object:
        """Whether the state is what the task wanted. It gets the task's row, and may assert in place of returning."""
