"""Bringing a new session to the state that a stored episode left, so that it can be graded again."""

from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.environments.base import Session
from driftsim.scoring.turns import moves_of


def replay(episode: Episode, session: Session) -> None:
    """A call that a service dropped had no effect, and nor had one that failed in the agent's own hands."""
    for move in moves_of(episode):
        is_own = any(event.detail == "own" for event in move.events)
        failed = is_own and messages.is_an_error(messages.text_of(episode.messages[move.message]))
        if move.call and not failed and not move.has("noise"):
            session.call(move.call)
