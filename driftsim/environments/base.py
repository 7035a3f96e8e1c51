"""What the rest of the package may ask of an environment. Nothing outside this folder knows which it has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from driftsim.core.records import Call, Change, Frame, Slot, Solution, Task


@dataclass(frozen=True)
class Result:
    """What a tool call gave."""

    text: str
    """All that the agent sees."""
    error: bool = False
    matched: int | None = None
    """How many records it found or changed."""
    malformed: bool = False
    """The tool does not exist, or its arguments do not fit."""


@dataclass(frozen=True)
class Records:
    """A sample of what lies around a slot. A record maps labels to values."""

    chosen: list[dict[str, str]] = field(default_factory=list)
    """The records that the solution picks."""
    others: list[dict[str, str]] = field(default_factory=list)
    identifier: str | None = None
    """The label by which people tell the records apart."""


class Session(Protocol):
    """One private copy of the environment's state."""

    def call(self, call: Call) -> Result:
        """Never raises for a bad call: the agent gets an error that it can read."""

    def passes(self, task: Task, *, agent_said: Sequence[str], user_said: Sequence[str]) -> bool | None:
        """Whether the state, and for a read the agent's answer, are what the task wanted. None with no solution."""

    def close(self) -> None: ...


class Environment(Protocol):
    tools: list[dict[str, Any]]
    """OpenAI function schemas."""

    def open(self) -> Session: ...

    def is_risky(self, call: Call) -> bool: ...

    def values_in(self, result: str) -> list[str]:
        """What a read found, from the text of its result."""

    def frame(self, solution: Solution) -> Frame:
        """The solution's action and slots, with no spans yet. Raises `Rejected` if it cannot be read."""

    def rewrite(self, solution: Solution, changes: Sequence[Change]) -> Solution:
        """Raises `Rejected` if a change does not fit the solution."""

    def known(self, solution: Solution, slot: Slot) -> list[str]:
        """The values of the slot's kind that an agent could see by looking around."""

    def rivals(self, solution: Solution, slot: Slot) -> list[str]:
        """The other values that the slot could plausibly take, given the rest of the solution."""

    def records(self, solution: Solution, slot: Slot) -> Records: ...

    def inspection(self, solution: Solution, slots: Sequence[Slot]) -> Solution:
        """Harmless calls that show the lie of the land, and what these slots could hold."""


def function_schema(name: str, description: str, **parameters: str) -> dict[str, Any]:
    """The schema of a tool whose parameters are all required text, given with their descriptions."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def answer_line(values: Sequence[str]) -> str:
    """A read's values, stated as a final answer."""
    return f"Answer: {'; '.join(dict.fromkeys(values))}" if values else "I found nothing."
