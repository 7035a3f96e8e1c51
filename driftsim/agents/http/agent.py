"""An agent behind a chat-completions route, a Responses route, or a plain JSON one."""

import asyncio
import re
import secrets
import uuid
from collections.abc import Sequence
from typing import Any

from driftsim.agents.base import Agent, Start
from driftsim.agents.http.config import AgentConfig, filled
from driftsim.agents.http.replies import read_reply
from driftsim.agents.http.tool_server import Tools, tool_server
from driftsim.agents.own_turns import as_turn
from driftsim.core import messages, remote
from driftsim.core.errors import AccessDenied, AgentFailure, ProviderError, RunStopped
from driftsim.core.messages import Message
from driftsim.core.records import Call
from driftsim.core.remote import AGENT_HEADERS, Answer
from driftsim.models import responses_format

WAITS_SECONDS = (1.0, 4.0, 15.0)
"""After a 429 or a refused connection. Anything else may have had an effect, and so is not sent again."""


class _Route:
    def __init__(self, url: str, config: AgentConfig, timeout: float) -> None:
        self.config, self._timeout, self._has_answered = config, timeout, False
        self.url = url if config.reply else re.sub(r"/v1/?(?=\?|$)", "/v1/chat/completions", url)
        self.name = remote.without_secrets(url)
        remote.headers_from(AGENT_HEADERS)

    def body(self, history: list[Message], tools: Tools, given: dict[str, Any]) -> dict[str, Any]:
        own: dict[str, Any] = filled(self.config.request, given)
        if self.config.reply:
            return own
        if self.name.rstrip("/").endswith("/responses"):
            usual = responses_format.conversation_fields(history, tools)
        else:
            usual = {"messages": history, "tools": tools or None}
        fields = {"model": "agent", "user": given["dialogue_id"], **usual, **own}
        return {name: value for name, value in fields.items() if value is not None}

    def _checked(self, answer: Answer) -> Answer:
        if 200 <= answer.status < 300:
            self._has_answered = True
            return answer
        problem = f"{self.name} answered with status {answer.status}: {' '.join(answer.text.split())[:300]}"
        if answer.status in (401, 403) and not (answer.status == 403 and self._has_answered):
            raise AccessDenied(f"{problem}. Headers come from {AGENT_HEADERS}")
        if answer.status < 500 and answer.status not in (408, 429) and not self._has_answered:
            raise AccessDenied(f"{problem}. Check the route, and describe any other layout with --agent-config")
        raise ProviderError(problem)

    async def post(self, dialogue_id: str, headers: dict[str, str], body: dict[str, Any]) -> Answer:
        url = self.url.replace("$dialogue_id", dialogue_id)
        for wait in (*WAITS_SECONDS, None):
            try:
                answer = await remote.send("POST", url, AGENT_HEADERS, self._timeout, headers=headers, json=body)
            except remote.Unreachable as error:
                if wait is None or not self._has_answered:
                    raise RunStopped(str(error)) from None
            else:
                if answer.status != 429 or wait is None:
                    break
            await asyncio.sleep(wait or 0)
        return self._checked(answer._replace(text=remote.hidden(answer.text, self.url, AGENT_HEADERS)))


class _Conversation:
    def __init__(self, route: _Route, episode: Start) -> None:
        self._route, self._episode = route, episode
        # A server that keeps state must not take a second run of an episode for the first.
        self._id, self._token = str(uuid.uuid4()), secrets.token_urlsafe(16)
        self._reported = set[str]()
        self._not_sent = set[int]()
        """The positions of calls and results that were no part of the chat, and so do not go back to the agent."""

    async def _answer(self, history: Sequence[Message], tools: Tools) -> Answer:
        config, server = self._route.config, tool_server(self._route.config.tool_host)
        chat = [message for at, message in enumerate(history) if at not in self._not_sent]
        given = {
            "message": messages.text_of(chat[-1]),
            "messages": chat,
            "tools": tools,
            "dialogue_id": self._id,
            "tool_url": f"{await asyncio.shield(server.url)}/{self._token}",
            "database_url": await self._episode.database_url() if config.uses("database_url") else None,
        }
        headers = {"X-Dialogue-Id": self._id, "X-Tool-Url": str(given["tool_url"])}
        with server.serving(self._token, self._episode, tools):
            return await self._route.post(self._id, headers, self._route.body(chat, tools, given))

    async def __call__(self, history: Sequence[Message], tools: Tools) -> Message | list[Message]:
        """A list tells the loop that the agent's calls can be seen."""
        before = len(history)
        own, reply = read_reply(await self._answer(history, tools), self._route.config, self._reported)
        served = list(messages.calls_in(history[before:]))  # They joined the transcript as they were made.
        own = _without(served, own)
        self._not_sent.update(range(before, len(history) + len(own)))
        turn = as_turn([*own, *(reply if isinstance(reply, list) else [reply])], history)
        assert isinstance(turn, list)
        if not (turn := _without(served, turn)):
            raise AgentFailure("the agent reported its calls, and said nothing to the user")
        shows_calls = served or self._route.config.calls or len(turn) > 1 or turn[0].get("tool_calls")
        return turn if shows_calls else turn[0]


def _without(served: list[Call], turn: list[Message]) -> list[Message]:
    """An agent may also report the calls that it made at our address."""
    names, answered = {call.tool for call in served}, {message.get("tool_call_id") for message in turn}
    kept, repeats = [], set[str]()
    for message in turn:
        calls = message.get("tool_calls") or ()
        if calls and all(call["id"] in answered and call["function"]["name"] in names for call in calls):
            repeats.update(call["id"] for call in calls)
        elif message.get("tool_call_id") not in repeats:
            kept.append(message)
    return kept


def http_agent(url: str, config: AgentConfig, timeout: float) -> Agent:
    route = _Route(url, config, timeout)
    return Agent(route.name, lambda episode: _Conversation(route, episode), own=True, remote=True)
