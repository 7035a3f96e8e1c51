"""What the episode loop asks of an agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from driftsim.core.episodes import Message
from driftsim.core.records import Case, Task

Policy = Callable[[Sequence[Message], list[dict[str, Any]]], Awaitable[Message]]
"""From the messages so far and the tools, to the next assistant message."""


@dataclass(frozen=True)
class Agent:
    name: str
    start: Callable[[Case | Task, object], Policy]
    """Called once for each episode, with its case or clean task, and a value that tells trials apart."""
    scripted: bool = False
