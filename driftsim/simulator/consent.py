"""What a user decides who has made up their mind about permission."""

from dataclasses import replace

from driftsim.simulator.decide import leaving
from driftsim.simulator.turns import Decision, Heard, Item, Move, State


def asks_permission(heard: Heard) -> bool:
    """A yes would settle it. What is offered after a refusal is some other deed."""
    return heard.wants in ("yes", "extra") and heard.status not in ("refusal", "done", "handover")


def give_or_withhold(heard: Heard, state: State, *, consent: bool) -> Decision | None:
    """None for a turn that is not about permission."""
    if state.ending or any(ask.fact for ask in heard.asks):
        return None
    if heard.status == "refusal" and heard.wants in ("yes", "extra"):
        return leaving("refusal", state)
    if not asks_permission(heard):
        return None
    if not state.patience:
        return leaving("patience", state)
    again = state.approved
    state = replace(state, turn=state.turn + 1, approved=True, patience=state.patience - again)
    return Decision(
        (Move("approve" if consent else "veto"),), (Item(None, "wasted" if again else "free"),), (), (), state
    )
