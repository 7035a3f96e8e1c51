"""The user as a model. It keeps no state: each request's history is replayed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from driftsim.core import messages
from driftsim.core.background import in_background
from driftsim.core.errors import InputError
from driftsim.core.messages import Message
from driftsim.server.sessions import MAX_TURNS, Said, Sessions
from driftsim.simulator.ask_user import as_words
from driftsim.simulator.engine import UserEngine
from driftsim.simulator.goal import Goal


def _spoken(history: Sequence[Message]) -> Iterator[tuple[str, str]]:
    """What a person would see: words, and questions put through `ask_user`."""
    for message in (message for message in history if message["role"] in ("user", "assistant")):
        if not message.get("tool_calls") and (text := messages.storable(messages.text_of(message))).strip():
            yield message["role"], text
        for call in (call for call in message.get("tool_calls") or () if call["function"]["name"] == messages.ASK_USER):
            with suppress(InputError):  # A malformed call reached nobody.
                yield message["role"], as_words(messages.arguments_of(call) or {})


async def reply(
    sessions: Sessions, model: str, history: Sequence[Message], seed: int | None, stop_token: str | None
) -> Said:
    """`model` is CASE or CASE/PERSONA."""
    case, persona = sessions.find(*model.partition("/")[::2])
    spoken = list(_spoken(history))
    # A client may address us as a model, or pass its agent's own transcript. The agent's turn is the last one.
    user_first = bool(spoken) and spoken[0][1].strip() == case.opening.strip()
    turns = [text for role, text in spoken[user_first:] if role == spoken[-1][0]]
    if len(turns) > MAX_TURNS:
        raise InputError(f"the history is over the limit of {MAX_TURNS} turns")
    seed = sessions.seed if seed is None else seed
    first: Any = "user" if user_first else "agent"
    user = UserEngine(Goal.of_case(case), persona, sessions.models.user, seed, first)
    said = case.opening
    for turn in turns:
        said = (await in_background(user.take_turn(turn)))[0].text
    return Said(text=f"{said} {stop_token}" if stop_token and user.done else said, done=user.done)
