"""Which of the user's reactions a turn sets off, as far as rules can tell."""

from collections.abc import Iterable

from driftsim.core.records import Wish
from driftsim.simulator.goal import Goal
from driftsim.simulator.listening.vocabulary import content
from driftsim.simulator.turns import Heard
from driftsim.text.mentions import states

_SHARED_WORDS = 0.6


def _sets_off(wish: Wish, heard: Heard, turn: str) -> bool:
    if wish.when == "refused":
        return heard.status in ("refusal", "failed", "dead_end")
    if wish.when == "read_back":
        is_a_plan = heard.wants == "yes" or heard.status == "working"
        return is_a_plan and any(states(turn, fact.said) for fact in wish.facts if fact.said)
    if wish.when == "condition":
        words = content(wish.condition) - content("agent says tells mentions asks")
        return len(words & content(turn)) > _SHARED_WORDS * len(words)
    return heard.wants == "yes"


def first_due(goal: Goal, among: Iterable[int], heard: Heard, turn: str) -> tuple[int, ...]:
    """One at a time, so that a second fallback waits until the first is refused too."""
    return tuple(at for at in among if _sets_off(goal.wishes[at], heard, turn))[:1]
