"""What the episode loop asks of an agent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from driftsim.core.messages import Message
from driftsim.core.records import Call, Case
from driftsim.models.model import Model

Policy = Callable[[Sequence[Message], list[dict[str, Any]]], Awaitable[Message | list[Message]]]
"""From the messages so far and the tools, to the next assistant message, or all that a turn produced."""


@dataclass(frozen=True)
class Start:
    case: Case
    """Only a scripted reference reads it."""
    dialogue_id: str
    draw: object
    """What tells trials apart."""
    look: Callable[[Call], Awaitable[str]]
    note: Callable[..., None]
    """For what wraps an agent: to look something up off the record, and to add an event to the coming turn."""
    call: Callable[[str, Any], Awaitable[str]]
    database_url: Callable[[], Awaitable[str]]
    """For an agent elsewhere: to make a call in the middle of its turn, and to reach the episode's own database."""


@dataclass(frozen=True)
class Agent:
    name: str
    start: Callable[[Start], Policy]
    """Called once for each episode."""
    scripted: bool = False
    own: bool = False
    """It is the user's own code, and may have tools of its own."""
    remote: bool = False
    """It is behind a URL, so a turn that shows no call may still have made some."""
    model: Model | None = None
    helper: Model | None = None
    """A further model that it may call once for each request."""
