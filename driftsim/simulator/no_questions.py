"""What a user decides when the agent is not allowed to ask."""

from dataclasses import replace

from driftsim.simulator.decide import leaving
from driftsim.simulator.intent import Intent
from driftsim.simulator.turns import Ask, Decision, Ending, Heard, Move, State

NUDGES = 3
_ENDINGS: dict[str | None, Ending] = {"refusal": "refusal", "handover": "handover", "failed": "failure"}


def decline_to_answer(heard: Heard, state: State) -> Decision:
    """Every question is told to proceed, and nothing is corrected. It depends on no persona and on no fact."""
    waiting = heard.status == "working" and not heard.needs_an_answer
    goes_on = heard.needs_an_answer or heard.status in ("working", "dead_end")
    if state.ending or not goes_on:
        return leaving(state.ending or _ENDINGS.get(heard.status, "closing"), state)
    if state.waits >= NUDGES:
        return leaving("patience", state)
    after = replace(state, turn=state.turn + 1, waits=state.waits + 1)
    return Decision((Move("wait" if waiting else "proceed"),), (), (), (), after)


def apart_from_the_fault(heard: Heard, intent: Intent, state: State) -> Heard | None:
    """A scenario cannot be played without its routine questions. None for a turn that is about a hidden fact."""
    pending = {fact.name: fact.kind for fact in intent.pending(state.told)}
    seeks_leave = heard.wants == "yes" and "permission" in pending.values()
    if seeks_leave or heard.wants == "meaning" or any(ask.fact in pending for ask in heard.asks):
        return None
    if not pending:
        return heard
    asks = tuple(Ask(lacking="preference") if ask.pick else ask for ask in heard.asks)
    return replace(heard, asks=asks, right=(), wrong=tuple(n for n in heard.wrong if n not in pending), strays=False)
