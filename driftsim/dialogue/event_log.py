"""An episode's events, as they happen."""

from collections.abc import Sequence

from driftsim.core.events import Event, event_of
from driftsim.simulator.turns import Decision, Reply

_MOVE_EVENTS = {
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
    "insist": "objected",
    "next_step": "step",
    "react": "reacted",
}


class EventLog:
    def __init__(self, earlier: Sequence[Event] = (), turn: int = 0) -> None:
        self.all, self.turn = list(earlier), turn
        self.message: int | None = None

    def note(self, kind: str, **details: str | None) -> None:
        self.all.append(event_of(kind, self.turn, self.message, **details))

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
