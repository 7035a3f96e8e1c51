"""What a user decides when the agent is not allowed to ask."""

from dataclasses import replace

from driftsim.simulator.turns import Decision, Heard, Move, State

NUDGES = 3


def decline_to_answer(heard: Heard, state: State) -> Decision:
    """Every question is told to proceed. It depends on no persona and on no fact."""
    waiting = not heard.requests and heard.act in ("promise", "looking")
    move, state = "wait" if waiting else "proceed", replace(state, turn=state.turn + 1, waits=state.waits + 1)
    if state.waits > NUDGES:
        move, state = "leave", replace(state, ending="patience")
    return Decision((Move(move),), (), (), (), state)
