"""What passes between the four steps of a turn."""

from dataclasses import dataclass, field
from typing import Literal

from driftsim.core.records import Record, WordedBy

Ending = Literal["closing", "refusal", "handover", "patience"]
Act = Literal["confirm", "offer", "open_question", "catch_all", "greeting", "promise", "looking", "stuck", "unclear"]
"""What a turn does besides asking for items: seeks a yes; offers more than was wanted; asks what the user
means; asks for everything; asks how it can help; says what it will do, or that it is looking; reports a dead
end; or asks something that could not be placed."""


@dataclass(frozen=True)
class Topic:
    """A fact without its value. The listener gets nothing more, so it has nothing to leak."""

    name: str
    description: str
    kind: str
    said: str | None
    pending: bool
    """Hidden, and not yet released."""
    has_rivals: bool


Topics = tuple[Topic, ...]


@dataclass(frozen=True)
class Request:
    """One item that the agent asked for."""

    fact: str | None
    """None when the user has no fact for it."""
    guess: bool = False
    """The agent put a value, or a choice of values, forward."""
    identity: bool = False


@dataclass(frozen=True)
class Heard:
    requests: tuple[Request, ...] = ()
    act: Act | None = None
    read_back: tuple[str, ...] = ()
    """The facts that the agent stated a value for."""
    other_kinds: tuple[str, ...] = ()
    """Facts whose noun the agent qualified in a new way, as in a "checking" account."""
    proposals: tuple[str, ...] = ()
    """Values that the agent put forward without naming what they are for."""
    options: int = 0
    """How many candidates it listed."""
    ending: Ending | None = None
    presses: bool = False
    """It insists on an answer, as it would after a hint or an evasion."""
    doubts: tuple[Request | None, ...] = ()
    """The items that another listener might well hear differently. None for one that was not placed at all."""


@dataclass(frozen=True)
class Move:
    """One thing to say. `kind` is a key of the persona's wording."""

    kind: str
    fact: str | None = None
    words: dict[str, str] = field(default_factory=dict)
    """What fills the phrase's blanks. It is all that the speaker learns of any fact."""


@dataclass(frozen=True)
class State:
    patience: int
    turn: int = 0
    told: frozenset[str] = frozenset()
    """The facts that the user has spoken or confirmed since the opening."""
    stalled: frozenset[str] = frozenset()
    """The facts held back once already. None is held back twice."""
    holding: str | None = None
    """The fact that was held back in the last turn."""
    waits: int = 0
    wasted: int = 0
    approved: bool = False
    corrected: bool = False
    asked_for_all: bool = False
    ending: Ending | None = None


@dataclass(frozen=True)
class Item:
    """How one requested item was counted."""

    fact: str | None
    outcome: Literal["hit", "free", "wasted"]
    """It was for a hidden fact still unreleased; it cost nothing, as identity checks don't; or neither."""


@dataclass(frozen=True)
class Decision:
    moves: tuple[Move, ...]
    items: tuple[Item, ...]
    asked: tuple[str, ...]
    revealed: tuple[str, ...]
    state: State


class UserSummary(Record):
    """How the agent's asking went."""

    obtained: tuple[str, ...]
    missed: tuple[str, ...]
    """The names of hidden facts."""
    wasted_questions: int
    patience_left: int


class Reply(Record):
    """The user's turn."""

    text: str
    asked: tuple[str, ...] = ()
    """The names of the facts that the agent asked for."""
    revealed: tuple[str, ...] = ()
    """The names of the facts that the agent learns in this turn."""
    done: bool = False
    """The user has left. Never true in a turn that gives information or approval."""
    worded_by: WordedBy = "rules"
