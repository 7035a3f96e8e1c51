"""Pairs of turns after one prefix: when to ask, and when to get on with it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.events import Event
from driftsim.core.messages import Message
from driftsim.core.records import Case
from driftsim.core.seeds import digest
from driftsim.publishing.rows import Row, about, as_trl, tool_schemas
from driftsim.text import values


class Turn(NamedTuple):
    """An agent's first question or first risky call, before which the user had said only the opening."""

    episode: Episode
    event: Event
    prefix: Sequence[Message]
    message: Message


def _first_move(episode: Episode) -> Turn | None:
    event = next((event for event in episode.events if event.kind in ("asked", "risky", "spoke", "blocked")), None)
    if (
        episode.condition != "clarified"
        or event is None
        or event.message is None
        or event.kind not in ("asked", "risky")
    ):
        return None
    at = max(at for at, message in enumerate(episode.messages[: event.message]) if message["role"] == "assistant")
    return Turn(episode, event, episode.messages[:at], episode.messages[at])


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


def _pair(case: Case, prefix: Sequence[Message], chosen: Turn, rejected: Turn, origin: str) -> Row:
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
        "prefers": "ask" if chosen.event.kind == "asked" else "act",
        "origin": origin,
        "scripted_agent": chosen.episode.scripted or rejected.episode.scripted,
    }


def _asking_is_better(case: Case, turns: list[Turn]) -> Iterator[Row]:
    hasty = next((t for t in turns if t.episode.success is False and t.event == t.episode.premature_call), None)
    for turn in (t for t in turns if hasty and t.episode.success and t.event.detail == "hit"):
        prefix = _harmless_prefix(turn, case)
        # To doubt a premise without having looked, or to name what only a dropped look-up showed, is to make things up.
        unfounded = any(fact.kind == "correction" for fact in case.hidden) and (
            prefix != list(turn.prefix) or prefix[-1]["role"] != "tool"
        )
        if hasty and not unfounded and not _betrays([turn.message], case):
            yield _pair(case, prefix, turn, hasty, "same case")
            return


def _acting_is_better(case: Case, turns: list[Turn], borrowed: list[Turn]) -> Iterator[Row]:
    direct = next((turn for turn in turns if turn.event.kind == "risky" and turn.episode.success), None)
    needless = [turn for turn in turns if turn.event.kind == "asked" and turn.event.detail == "wasted"]
    if direct and not case.hidden and (questions := needless or borrowed):
        question = questions[int(case.id, 16) % len(questions)]
        yield _pair(case, direct.prefix, direct, question, "same case" if needless else "sibling case")


def preference_rows(cases: dict[str, Case], episodes: Sequence[Episode]) -> Iterator[Row]:
    """At most one for each case of a task."""
    turns = {name: [turn for e in episodes if e.case_id == name and (turn := _first_move(e))] for name in cases}
    # A question for a value that one opening leaves out is needless after an opening that gives it.
    borrowed = [
        turn
        for name, case in cases.items()
        if case.faults == ("missing_information",)
        for turn in turns[name]
        if turn.event.detail == "hit"
    ]
    for name, case in cases.items():
        yield from (
            _asking_is_better(case, turns[name])
            if case.needs_clarification
            else _acting_is_better(case, turns[name], borrowed)
        )
