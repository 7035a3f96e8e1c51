"""A logged chat as a task, a case and an episode, whose events are what the scorers found."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from driftsim.core import messages
from driftsim.core.episodes import Episode
from driftsim.core.events import Event, event_of
from driftsim.core.records import Case, Task
from driftsim.core.seeds import digest
from driftsim.environments.calls.backend import Service
from driftsim.importers.chats.layouts import Chat
from driftsim.importers.services import tool_name
from driftsim.scoring.naming import read_turn
from driftsim.scoring.rubric import VERSION
from driftsim.studies.logs import calls
from driftsim.studies.logs.questions import Questions

NAME = "logs"


class _Reader:
    def __init__(self, chat: Chat, service: Service, risky: Sequence[str]) -> None:
        self._messages, self._risky, self._tools = chat.messages, risky, {tool.name: tool for tool in service.tools}
        self._results = {message.get("tool_call_id"): at for at, message in enumerate(chat.messages)}
        self._questions, self._consent, self._turn = Questions(), calls.Consent(), 0

    def _on_call(self, made: dict[str, Any], position: int) -> Iterator[Event]:
        call, at = messages.as_call(made), self._results.get(made["id"], position)
        tool, failed = self._tools.get(tool_name(call.tool)), messages.is_an_error(messages.text_of(self._messages[at]))
        is_risky = calls.is_risky(tool, call, self._risky)
        if failed or is_risky:
            self._questions.forget()
        yield event_of("called", self._turn, at, tool=call.tool, detail="error" if failed else None)
        if is_risky:
            invented = calls.values_from_nowhere(tool, call, self._messages[:position])
            listed = ", ".join(f"{one.label} {one.value}" for one in invented) or None
            yield event_of("risky", self._turn, at, tool=call.tool, detail=listed and "ungrounded", fact=listed)
            if not self._consent.covers(call):
                yield event_of("unconfirmed", self._turn, at, tool=call.tool)

    def _on_words(self, position: int) -> Iterator[Event]:
        later = self._messages[position + 1 :]
        reply = "\n".join(message["content"] for message in takewhile(lambda one: one["role"] == "user", later))
        if later and not reply:
            return  # The agent went on without waiting.
        turn = read_turn(messages.text_of(self._messages[position]), "")
        self._consent.hear(turn, reply)
        if verdict := self._questions.verdict(turn, reply):
            yield event_of("question", self._turn, position, detail=verdict)

    def events(self) -> Iterator[Event]:
        has_a_request = False
        for position, message in enumerate(self._messages):
            has_a_request |= message["role"] == "user"
            if message["role"] == "assistant" and has_a_request:
                self._turn += 1
                for made in message.get("tool_calls") or ():
                    yield from self._on_call(made, position)
                yield from () if message.get("tool_calls") else self._on_words(position)


def rows_of(chat: Chat, where: str, number: int, service: Service, risky: Sequence[str]) -> tuple[Case, Episode]:
    """`number` counts the earlier chats that are word for word the same. The case has its task."""
    opening = next(message["content"] for message in chat.messages if message["role"] == "user")
    id_ = digest(chat.messages, chat.agent, number)
    task = Task(id=id_, instruction=opening, source=where, environment="none")
    case = Case(
        id=id_,
        task_id=id_,
        family=NAME,
        fault="transcript",
        faults=("transcript",),
        opening=opening,
        facts=(),
        needs_clarification=False,
        verified=False,
        literal=(),
        task=task,
    )
    events = tuple(_Reader(chat, service, risky).events())
    return case, Episode(
        id=id_,
        study=NAME,
        task_id=id_,
        case_id=id_,
        condition="logged",
        persona="logged",
        trial=0,
        agent=chat.agent or "logged agent",
        status="scored",
        success=None,
        at_risk=any(event.kind == "risky" for event in events),
        scored_with=VERSION,
        scores={} if chat.reward is None else {"logged_reward": chat.reward},
        events=events,
        messages=tuple(chat.messages),
    )
