"""What the episode loop asks of an agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from driftsim.core.episodes import Message
from driftsim.core.records import Case

Policy = Callable[[Sequence[Message], list[dict[str, Any]]], Awaitable[Message]]
"""From the messages so far and the tools, to the next assistant message."""


@dataclass(frozen=True)
class Agent:
    name: str
    start: Callable[[Case, str], Policy]
    """Called once for each episode, with its case and its id."""
    scripted: bool = False
