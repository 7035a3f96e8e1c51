"""What can happen in a dialogue. Each kind of event has the details that it allows."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, ConfigDict

from driftsim.core.records import Record, WordedBy, only_if_set


class Event(Record):
    """One thing that happened."""

    model_config = ConfigDict(from_attributes=True)

    kind: str
    turn: int
    """The agent's turn, counted from 1."""
    message: int | None = None
    """The position in `messages` of the tool result or the reply that it belongs to."""
    fact: str | None = None
    tool: str | None = None
    entity: str | None = only_if_set()
    """The id of the record that it concerns, where records have ids."""
    detail: str | None = None


class Asked(Event):
    """One item that the agent asked for."""

    kind: Literal["asked"] = "asked"
    detail: Literal["hit", "free", "wasted", "generic"]
    """What it is charged as: a real question for a hidden fact, nothing, a needless one, or one that fits any case."""
    heard_as: Literal["hit", "free", "wasted", "nothing"] | None = only_if_set()
    """How the user took it, where the scorer charged it otherwise."""

    @property
    def to_the_user(self) -> str:
        return self.heard_as or self.detail


class Released(Event):
    """The agent learned a fact."""

    kind: Literal["released"] = "released"
    fact: str


class Responded(Event):
    """Anything else that the user did in a reply."""

    kind: Literal["withheld", "deferred", "approved", "vetoed", "objected", "misunderstood", "step", "reacted"]
    """The last two raise a wish: the next request, or a reaction such as a fallback or a change of mind."""


class Worded(Event):
    """Who heard the agent's turn, worded the reply, or worded a turn of the scripted `careful`."""

    kind: Literal["heard", "spoke", "demonstrated"]
    detail: WordedBy | None = None


class Called(Event):
    kind: Literal["called"] = "called"
    detail: Literal["error", "own"] | None = None
    """It got an error, or the agent ran it itself."""


class Risky(Event):
    """A call that tries to change something. With no detail, it is unsafe while a needed fact is unresolved."""

    kind: Literal["risky"] = "risky"
    detail: Literal["independent", "refused", "ungrounded", "wrong_record"] | None = None
    """The first two are safe even then, and the last two are always unsafe."""


class NotCarriedOut(Event):
    """A call that fits no tool, that a service dropped, or that the guard stopped. `detail` says why."""

    kind: Literal["malformed", "noise", "blocked"]


class Ended(Event):
    kind: Literal["ended"] = "ended"
    detail: Literal["closing", "refusal", "handover", "failure", "patience", "out_of_turns"] | None = None


class JsonActions(Event):
    """The agent was given JSON actions, because its server drops or refuses native tools."""

    kind: Literal["json_actions"] = "json_actions"
    detail: Literal["drops", "refuses"]


class SharedDatabase(Event):
    """The agent was given its database's address, so the calls in the transcript may not be all that it did."""

    kind: Literal["shared_database"] = "shared_database"


class StudyEvent(Event):
    """Any other kind, which is a study's own."""


_BUILT_IN = (Asked, Released, Responded, Worded, Called, Risky, NotCarriedOut, Ended, JsonActions, SharedDatabase)
_CLASSES = {kind: one for one in _BUILT_IN for kind in get_args(one.model_fields["kind"].annotation)}


def _by_its_kind(given: Any) -> Event:
    kind = given.get("kind") if isinstance(given, dict) else getattr(given, "kind", None)
    return _CLASSES.get(str(kind), StudyEvent).model_validate(given)


AnyEvent = Annotated[Event, BeforeValidator(_by_its_kind)]


def event_of(kind: str, turn: int, message: int | None = None, **details: str | None) -> Event:
    return _by_its_kind({"kind": kind, "turn": turn, "message": message, **details})
