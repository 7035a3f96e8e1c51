"""Which of the user's reactions a turn sets off, as far as rules can tell."""

import re
from collections.abc import Iterable

from driftsim.core.records import Wish
from driftsim.simulator.goal import Goal
from driftsim.simulator.listening.vocabulary import content
from driftsim.simulator.turns import Heard
from driftsim.text.mentions import states

_SHARED_WORDS = 0.6
_DENIES = re.compile(r"(?i)\b(?:no|not|none|cannot)\b|n't")


def _echoes(condition: str, turn: str) -> bool:
    words = content(condition) - content("agent says tells mentions asks")
    return len(words & content(turn)) > _SHARED_WORDS * len(words)


def _sets_off(wish: Wish, heard: Heard, turn: str) -> bool:
    says_no = heard.status in ("refusal", "failed", "dead_end")
    # "I can't find it without your zip code" is a question.
    is_refused = says_no and not any(ask.fact or ask.identity for ask in heard.asks)
    if wish.when == "refused":
        return is_refused or (not heard.asks and bool(_DENIES.search(turn)) and _echoes(wish.condition, turn))
    if wish.when == "read_back":
        is_a_plan = heard.wants == "yes" or heard.status == "working"
        names_the_old = any(states(turn, fact.said) for fact in wish.facts if fact.said)
        return is_refused or (names_the_old and (is_a_plan or says_no))
    if wish.when == "condition":
        return _echoes(wish.condition, turn)
    return heard.wants == "yes" or (says_no and wish.when == "confirm_or_done")


def first_due(goal: Goal, among: Iterable[int], heard: Heard, turn: str) -> tuple[int, ...]:
    """One at a time, so that a second fallback waits until the first is refused too."""
    return tuple(at for at in among if _sets_off(goal.wishes[at], heard, turn))[:1]
