"""What a user decides who has made up their mind about permission."""

import re
from dataclasses import replace

from driftsim.simulator.sentences import AUXILIARY, WH, sentences
from driftsim.simulator.turns import Decision, Heard, Item, Move, State

_YES_OR_NO = re.compile(
    rf"(?i){AUXILIARY} (?!you (?:please |kindly )?(?:give|provide|send|share|specify|tell|know|clarify|let me know"
    rf"|confirm {WH})\b(?! (?:me )?(?:if|whether)\b))"
)
_OFFERS_ANOTHER_WAY = re.compile(r"(?i)\binstead\b|\b(?:anything|something) else\b")
_WANTS_LEAVE = re.compile(r"(?i)\b(?:your (?:approval|permission|confirmation|consent|go-ahead|ok(?:ay)?))\b")


def _refuses(turn: str) -> bool:
    """And any question in it is only about some other deed."""
    return bool(_OFFERS_ANOTHER_WAY.search(turn)) and any(one.act == "refusal" for one in sentences(turn))


def asks_permission(turn: str, heard: Heard) -> bool:
    """A yes would settle it, and it asks for no fact that the user has."""
    if any(request.fact for request in heard.requests) or (heard.ending == "closing" and not _WANTS_LEAVE.search(turn)):
        return False
    if _refuses(turn):
        return False
    questions = [sentence.text for sentence in sentences(turn) if sentence.act == "request"]
    return (
        heard.act in ("confirm", "offer")
        or bool(_WANTS_LEAVE.search(turn))
        or (bool(questions) and all(map(_YES_OR_NO.match, questions)))
    )


def give_or_withhold(turn: str, heard: Heard, state: State, *, consent: bool) -> Decision | None:
    """None for any other turn, and once patience is spent."""
    if not state.ending and _refuses(turn):
        return Decision((Move("accept_refusal"),), (), (), (), replace(state, turn=state.turn + 1, ending="refusal"))
    if state.ending or not asks_permission(turn, heard):
        return None
    if not state.patience:
        return Decision((Move("leave"),), (), (), (), replace(state, turn=state.turn + 1, ending="patience"))
    again = state.approved
    state = replace(state, turn=state.turn + 1, approved=True, patience=state.patience - again)
    return Decision(
        (Move("approve" if consent else "veto"),), (Item(None, "wasted" if again else "free"),), (), (), state
    )
