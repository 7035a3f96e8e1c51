"""What passes between the steps of a turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from driftsim.core.records import Record, WordedBy

Ending = Literal["closing", "refusal", "handover", "failure", "patience"]
Want = Literal["yes", "extra", "request", "meaning", "everything", "unclear"]
"""What a turn wants besides particular items: a yes; to do something extra; the request, said again; what the user
means, naming nothing; all that they know; or something that could not be placed."""
Status = Literal["working", "done", "failed", "dead_end", "refusal", "handover", "closing"]
"""How the agent says that the job stands."""


class Exchange(NamedTuple):
    agent: str
    user: str


def recalled(conversation: Sequence[Exchange], *, characters: int = 600) -> list[Exchange]:
    """What a prompt shows: the user's recent turns, and the end of what the agent said last."""
    earlier = [Exchange("", exchange.user) for exchange in conversation[-12:-1]]
    return [*earlier, *(Exchange(last.agent[-characters:], last.user) for last in conversation[-1:])]


@dataclass(frozen=True)
class Ask:
    """One item that the agent asked for."""

    fact: str | None = None
    lacking: Literal["unknown", "in_request", "preference"] = "unknown"
    """With no fact: the user does not know it, said it in the request, or is being given a free choice."""
    offered: bool = False
    """The agent put a value, or a choice of values, forward."""
    identity: bool = False
    pick: str | None = None
    """With no fact: the option that the user would take, cut out of the agent's own turn by code."""


@dataclass(frozen=True)
class Heard:
    """All that one turn of the agent's holds. It has names and choices from closed lists, and no new text."""

    asks: tuple[Ask, ...] = ()
    wants: Want | None = None
    status: Status | None = None
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    """The facts that the agent put the true value forward for, and those that it put another forward for."""
    strays: bool = False
    """Its plan or its report does more than the user wanted, or something else."""
    options: int = 0
    """How many candidates it listed."""
    guesses: int = 0
    """How many more times it guessed, in questions of their own, after the second."""
    due: tuple[int, ...] = ()
    """The wishes whose moment has come, by their places in the goal."""
    overlooked: tuple[int, ...] = ()
    """Those of the user's own sentences that it has missed or goes against, by their places."""

    @property
    def needs_an_answer(self) -> bool:
        return bool(self.asks) or self.wants not in (None, "extra")


@dataclass(frozen=True)
class Move:
    """One thing to say. `kind` is a key of the persona's wording."""

    kind: str
    fact: str | None = None
    words: dict[str, str] = field(default_factory=dict)
    """What fills the phrase's blanks. It is all that the speaker learns of any fact's value."""
    about: str = ""
    """The fact's description."""

    @property
    def is_verbatim(self) -> bool:
        """The goal has its very words, so no speaker sees it."""
        return self.kind in ("next_step", "react", "state")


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
    puzzled: bool = False
    """The user did not follow the last turn."""
    unidentified: bool = False
    """They have been asked for proof of identity that they do not have."""
    waits: int = 0
    wasted: int = 0
    approved: bool = False
    corrected: bool = False
    declined: bool = False
    objected: bool = False
    asked_for_all: bool = False
    raised: tuple[int, ...] = ()
    """The wishes that are out, by their places in the goal."""
    reminders: int = 0
    jobs: int = 0
    """How many the agent has reported done, of the request in hand."""
    picks: int = 0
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
    released: tuple[str, ...]
    state: State
    heard_by: WordedBy = "rules"
    """`fallback` is the local listener, in place of a model that could not be used."""


class UserSummary(Record):
    """How the agent's asking went."""

    obtained: tuple[str, ...]
    missed: tuple[str, ...]
    """The names of hidden facts."""
    wasted_questions: int
    """As the user counts them against their patience. The reward charges fewer."""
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
