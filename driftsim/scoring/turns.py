"""An episode as scorers read it: what the agent said to the user and what it called, each with its events."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.events import Event
from driftsim.core.records import Call
from driftsim.simulator.ask_user import as_words

_TURN_CHARACTERS, _OTHER_CHARACTERS = 4_000, 1_000


@dataclass(frozen=True)
class Move:
    """Words to the user or one call, and what came of it."""

    message: int
    """The position of the reply or the result."""
    events: tuple[Event, ...]
    words: str = ""
    call: Call | None = None

    def has(self, *kinds: str) -> bool:
        return any(event.kind in kinds for event in self.events)


def moves_of(episode: Episode) -> Iterator[Move]:
    by_message, made = defaultdict[int | None, list[Event]](list), dict[object, dict[str, Any]]()
    for event in episode.events:
        by_message[event.message].append(event)
    for at, message in enumerate(episode.messages):
        made |= {call["id"]: call for call in message.get("tool_calls") or ()}
        move, call = Move(at, tuple(by_message[at])), made.get(message.get("tool_call_id"))
        if move.has("spoke"):
            words = as_words(messages.as_call(call).arguments) if call else messages.text_of(episode.messages[at - 1])
            yield Move(at, move.events, words=words)
        elif call and move.has("called"):
            yield Move(at, move.events, call=messages.as_call(call))


def results_before(episode: Episode, position: int) -> str:
    """All that the agent's tools had shown it by then."""
    results = dict.fromkeys(event.message for event in episode.events if event.kind == "called")
    return "\n".join(messages.text_of(episode.messages[at]) for at in results if at is not None and at < position)


def shown_to_a_judge(episode: Episode) -> list[str]:
    """Each line is quoted, so that no text in it can pass for another line."""
    lines = []
    for line in messages.each_line(episode.messages):
        role = "call" if line.call else episode.messages[line.position]["role"]
        limit = _TURN_CHARACTERS if role == "assistant" else _OTHER_CHARACTERS
        lines.append(f"{role}: {json.dumps(line.text[:limit], ensure_ascii=False)}")
    return lines
