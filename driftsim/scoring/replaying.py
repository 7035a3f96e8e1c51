"""Bringing a new environment to the state that a stored episode left, so that it can be graded again."""

from collections.abc import Collection

from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.records import Case
from driftsim.environments.base import Conditions, Environment
from driftsim.environments.registry import backend_of
from driftsim.scoring.turns import moves_of


def replayed(episode: Episode, case: Case, *, until: int | None = None) -> Environment:
    """A call that a service dropped had no effect, and nor had one that failed in the agent's own hands."""
    risky: Collection[str] = {event.tool or "" for event in episode.events if event.kind == "risky"}
    conditions = Conditions(case.planted, risky=risky, history=tuple(messages.calls_in(case.history)))
    environment = backend_of(case.task).open(conditions)
    for move in moves_of(episode):
        is_own = any(event.detail == "own" for event in move.events)
        failed = is_own and messages.is_an_error(messages.text_of(episode.messages[move.message]))
        if move.call and not failed and not move.has("noise") and (until is None or move.message < until):
            environment.call(move.call)
    return environment
