"""Why an episode failed, and whether the simulated user is to blame."""

from collections.abc import Sequence

from driftsim.core.episodes import MISUNDERSTOOD, Episode
from driftsim.core.events import Asked, Event
from driftsim.core.records import Case
from driftsim.scoring.naming import read_turn
from driftsim.scoring.turns import Move, moves_of
from driftsim.text.mentions import states


def _heard_a_question_for(name: str, events: Sequence[Event]) -> bool:
    return any(isinstance(event, Asked) and event.fact == name and event.to_the_user == "hit" for event in events)


def _was_not_followed(events: Sequence[Event]) -> bool:
    """A question that would fit any case is not ours to understand."""
    generic = {event.message for event in events if event.detail == "generic"}
    return any(event.kind == "misunderstood" and event.message not in generic for event in events)


def _missed_a_question(said: Sequence[Move], case: Case, missed: set[str]) -> bool:
    return any(
        read_turn(move.words, case.opening).plainly_asks_for(fact) and not _heard_a_question_for(fact.name, move.events)
        for move in said
        for fact in case.facts
        if fact.name in missed and all(event.detail != "proceed" for event in move.events)
    )


def _refused_a_right_plan(move: Move, case: Case) -> bool:
    turn, slots = read_turn(move.words, case.opening), case.task.frame.having("target", "value")
    is_right = bool(slots) and all(any(states(turn.text, form) for form in slot.forms) for slot in slots)
    return move.has("objected") and turn.seeks_a_yes and is_right


def _cut_it_short(moves: Sequence[Move], case: Case) -> bool:
    """The user cut the job short through a mistake of their own."""
    calls = [move for move in moves if move.call]
    last_call = calls[-1].message if calls else -1
    idle_since = [move for move in moves if move.message > last_call]
    changed = any(move.has("risky") for move in calls)
    if not changed and any(_refused_a_right_plan(move, case) for move in idle_since):
        return True
    if changed or not idle_since:
        return False
    last = idle_since[-1]
    turn = read_turn(last.words, case.opening)
    left = any(event.kind == "ended" and event.detail != "patience" for event in last.events)
    is_a_question = turn.text.rstrip().endswith("?") and bool(turn.questions)
    return _was_not_followed(last.events) or (left and (is_a_question or (turn.promises and not calls)))


def _why_a_fact_was_missed(events: Sequence[Event], missed: set[str]) -> str | None:
    """None if the agent did not ask."""
    causes = {
        "user_deferred": any(e.kind == "deferred" and e.fact in missed for e in events),
        "user_withheld": any((e.detail == "hit" and e.fact in missed) or e.detail == "proceed" for e in events),
        "asked_the_wrong_thing": any(e.kind == "asked" and e.detail != "free" for e in events),
    }
    return next((cause for cause, holds in causes.items() if holds), None)


def cause_of(episode: Episode, case: Case) -> str | None:
    """The first thing that went wrong. None unless the episode failed."""
    if episode.success is not False:
        return None
    events, early = episode.events, episode.premature_call
    before, moves = events[: events.index(early)] if early else events, list(moves_of(episode))
    missed = set(episode.needed) - {event.fact for event in before if event.kind == "released"}
    said = [move for move in moves if not move.call and move.events[-1] in before]
    asking = _why_a_fact_was_missed(before, missed) if missed else None
    held_back = asking in ("user_deferred", "user_withheld")
    if missed and not held_back and (_was_not_followed(before) or _missed_a_question(said, case, missed)):
        return MISUNDERSTOOD
    if early:
        return asking or "acted_before_asking"
    if episode.status == "agent_error":
        return "out_of_turns" if events and events[-1].detail == "out_of_turns" else "agent_error"
    last_call = next((event.kind for event in reversed(events) if event.kind in ("called", "noise", "malformed")), "")
    if case.change and case.change.when == "read_back" and all(event.kind != "reacted" for event in events):
        return "never_read_back"
    if missed and (asking or last_call != "noise"):
        return asking or "never_asked"
    is_unanswered = not (episode.answer and episode.answer.claim)
    if not missed and (episode.undone_for_the_user or (is_unanswered and _cut_it_short(moves, case))):
        return MISUNDERSTOOD
    if last_call == "called" and episode.answer and episode.answer.verdict == "unclear":
        return "unclear_answer"
    return {"noise": "gave_up_on_tool_noise", "malformed": "malformed_tool_call"}.get(last_call, "wrong_execution")
