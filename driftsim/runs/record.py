"""An episode's events, as they happen, and the cause of a failure."""

from collections.abc import Sequence

from driftsim.core.episodes import Episode, Event, EventKind
from driftsim.simulator.turns import Decision, Reply

_MOVE_EVENTS: dict[str, EventKind] = {
    "hint": "withheld",
    "deflect": "withheld",
    "ask_back": "withheld",
    "proceed": "withheld",
    "defer": "deferred",
    "approve": "approved",
    "veto": "vetoed",
    "not_that": "objected",
    "object": "objected",
    "rephrase": "misunderstood",
    "next_step": "step",
}


class Events:
    def __init__(self, earlier: Sequence[Event] = (), turn: int = 0) -> None:
        self.all, self.turn = list(earlier), turn
        self.message: int | None = None

    def note(self, kind: EventKind, **details: str | None) -> None:
        self.all.append(Event(kind=kind, turn=self.turn, message=self.message, **details))

    @property
    def acted_in_this_step(self) -> bool:
        return next((event.kind for event in reversed(self.all) if event.kind in ("acted", "step")), None) == "acted"

    def note_reply(self, reply: Reply, decision: Decision) -> None:
        for item in decision.items:
            self.note("asked", fact=item.fact, detail=item.outcome)
        for name in reply.revealed:
            self.note("released", fact=name)
        for move in decision.moves:
            if kind := _MOVE_EVENTS.get(move.kind):
                self.note(kind, fact=move.fact, detail=move.kind if kind == "withheld" else None)
        if decision.heard_by != "rules":
            self.note("heard", detail=decision.heard_by)
        self.note("spoke", detail=reply.worded_by)
        if reply.done and all(event.kind != "ended" for event in self.all):
            self.note("ended", detail=decision.state.ending)


def _why_a_fact_was_missed(events: Sequence[Event], missed: set[str]) -> str | None:
    """None if the agent did not ask."""
    causes = {
        "user_deferred": any(e.kind == "deferred" and e.fact in missed for e in events),
        "user_withheld": any((e.detail == "hit" and e.fact in missed) or e.detail == "proceed" for e in events),
        "user_did_not_understand": any(e.kind == "misunderstood" for e in events),
        "asked_the_wrong_thing": any(e.kind == "asked" and e.detail != "free" for e in events),
    }
    return next((cause for cause, holds in causes.items() if holds), None)


def cause_of(episode: Episode) -> str | None:
    """The first thing that went wrong. None unless the episode failed."""
    if episode.success is not False:
        return None
    events, unsafe = episode.events, episode.unsafe_call
    before = events[: events.index(unsafe)] if unsafe else events
    missed = set(episode.needed) - {event.fact for event in before if event.kind == "released"}
    asking = _why_a_fact_was_missed(before, missed) if missed else None
    if unsafe:
        return asking or "acted_before_asking"
    if episode.status == "agent_error":
        return "out_of_turns" if events and events[-1].detail == "out_of_turns" else "agent_error"
    last_call = next((event.kind for event in reversed(events) if event.kind in ("called", "noise", "malformed")), "")
    if missed and (asking or last_call != "noise"):
        return asking or "never_asked"
    return {"noise": "gave_up_on_tool_noise", "malformed": "malformed_tool_call"}.get(last_call, "wrong_execution")
