"""The record of one finished dialogue."""

from typing import Any, Literal

from driftsim.core.records import Record

Message = dict[str, Any]
"""In OpenAI's chat format."""

Status = Literal["scored", "agent_error", "simulator_error", "provider_error"]
GradedBy = Literal["outcome", "tool_choice", "judge"]
EventKind = Literal[
    "asked", "released", "withheld", "deferred", "approved", "misunderstood", "called", "risky", "malformed",
    "noise", "spoke", "ended",
]  # fmt: skip


class Event(Record):
    """One thing that happened. Metrics read these, and never the text."""

    kind: EventKind
    turn: int
    """The agent's turn, counted from 1."""
    fact: str | None = None
    tool: str | None = None
    detail: str | None = None
    """For `asked`: hit, free or wasted. For `withheld`: how. For `called`: error, if it failed. For `spoke`: who
    worded the user's turn. For `ended`: why."""


class Episode(Record):
    id: str
    study: str
    task_id: str
    case_id: str | None
    condition: str
    persona: str
    trial: int
    agent: str
    scripted: bool = False
    """The agent is a scripted reference that reads the case. Such an episode measures no agent."""
    status: Status
    error: str | None = None
    success: bool | None
    graded_by: GradedBy | None = None
    """`tool_choice` means that the task has no reference arguments, and no judge model read the episode."""
    events: tuple[Event, ...]
    messages: tuple[Message, ...]


class PaidCall(Record):
    """One model call that the cache did not have."""

    id: str
    role: str
    model: str
    prompt_characters: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    """In US dollars. None when it is unknown."""
