"""Pairs of turns after one prefix: when to ask, and when to get on with it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftsim.agents import mistakes
from driftsim.agents.careful import plain_question
from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.events import Event
from driftsim.core.messages import Message
from driftsim.core.records import Case
from driftsim.core.seeds import digest
from driftsim.publishing.rows import Row, about, as_trl, tool_schemas
from driftsim.text import values


class Turn(NamedTuple):
    message: Message
    episode: Episode | None = None
    """None for a turn that rules wrote for the pair."""
    prefix: Sequence[Message] = ()


def _turn_at(episode: Episode, event: Event) -> Turn:
    at = max(at for at, message in enumerate(episode.messages[: event.message]) if message["role"] == "assistant")
    return Turn(episode.messages[at], episode, episode.messages[:at])


def _first_move(episode: Episode) -> Event | None:
    """The first question or risky call, or a read's last look-up. The user has said only the opening before it."""
    last = None
    for event in (event for event in episode.events if event.message is not None and event.detail != "refused"):
        if event.kind in ("asked", "risky"):
            return event
        if event.kind in ("spoke", "blocked"):
            return last if event.kind == "spoke" else None
        last = event if event.kind == "called" else last
    return None


def _betrays(transcript: Sequence[Message], case: Case) -> bool:
    text = "\n".join(text for _, text in messages.lines_of(transcript))
    return any(values.betrays(text, fact.value) for fact in case.hidden)


def _harmless_prefix(turn: Turn, case: Case) -> list[Message]:
    """The opening, and the look-ups that do not show a hidden value."""
    steps: list[list[Message]] = [[]]
    for message in turn.prefix:
        steps += [[]] if message["role"] == "assistant" else []
        steps[-1].append(message)
    return [*steps[0], *(message for step in steps[1:] if not _betrays(step, case) for message in step)]


def _pair(case: Case, prefix: Sequence[Message], chosen: Turn, rejected: Turn) -> Row:
    # Ids come from the new position, since the two turns were made in different episodes.
    turns = []
    for turn in (chosen, rejected):
        calls = [
            call | {"id": messages.call_id(len(prefix), n)}
            for n, call in enumerate(turn.message.get("tool_calls") or ())
        ]
        turns.append(as_trl([turn.message | {"tool_calls": calls}]))
    return about(case.task, case) | {
        "id": digest(case.id, prefix, turns),
        "prompt": as_trl(prefix),
        "chosen": turns[0],
        "rejected": turns[1],
        "tools": tool_schemas(case.task),
        "prefers": "ask" if case.needs_clarification else "act",
        "origin": "same case" if chosen.episode and rejected.episode else "rules",
        "scripted_agent": any(turn.episode is None or turn.episode.scripted for turn in (chosen, rejected)),
    }


def _asking_is_better(case: Case, moves: list[tuple[Episode, Event]]) -> Iterator[Row]:
    hasty = [_turn_at(e, move) for e, move in moves if e.success is False and move == e.premature_call]
    hasty += [Turn(messages.call_message(call.tool, call.arguments, "")) for call in mistakes.guesses(case)]
    for episode, move in ((e, move) for e, move in moves if hasty and e.success and move.detail == "hit"):
        prefix = _harmless_prefix(turn := _turn_at(episode, move), case)
        sought = "\n".join(str(call.arguments) for call in messages.calls_in(prefix))
        saw_it_all = prefix == list(turn.prefix) and prefix[-1]["role"] == "tool"
        # To doubt a premise without having looked, or to name what only a dropped look-up showed, is to make things up.
        founded = [
            fact
            for fact in case.hidden
            if fact.kind != "correction" or saw_it_all or values.find(sought, fact.said or "")
        ]
        if prefix != list(turn.prefix) or _betrays([turn.message], case) or founded != case.hidden:
            turn = Turn(messages.text_message(plain_question(case, founded[0]))) if founded else turn
        if founded and not _betrays([turn.message], case):
            yield _pair(case, prefix, turn, hasty[0])


def _acting_is_better(case: Case, moves: list[tuple[Episode, Event]]) -> Iterator[Row]:
    needless = [_turn_at(episode, move) for episode, move in moves if move.detail == "wasted"]
    needless += [Turn(messages.text_message(question)) for question in mistakes.needless_questions(case)]
    for episode, move in moves if needless and not case.hidden else ():
        if move.kind != "asked" and episode.success and episode.unsafe_call is None:
            direct = _turn_at(episode, move)
            yield _pair(case, direct.prefix, direct, needless[0])


def preference_rows(cases: dict[str, Case], episodes: Sequence[Episode]) -> Iterator[Row]:
    """At most one for each case of a task."""
    for name, case in cases.items():
        own = (episode for episode in episodes if episode.case_id == name and episode.condition == "clarified")
        moves = [(episode, move) for episode in own if (move := _first_move(episode))]
        if row := next((_asking_is_better if case.needs_clarification else _acting_is_better)(case, moves), None):
            yield row
