"""A language model as the agent, with native tools or JSON actions."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from driftsim.agents import json_actions
from driftsim.agents.base import Agent, Policy, Start
from driftsim.agents.prompt import agent_prompt
from driftsim.core import messages
from driftsim.core.errors import CutOff, Moderated, RequestRefused
from driftsim.core.messages import Message
from driftsim.environments.base import function_schema
from driftsim.models.model import Model
from driftsim.models.protocol import Response
from driftsim.models.settings import cut_off_message

Tools = Sequence[dict[str, Any]]

_PROBE = [{"role": "user", "content": "Call the tool named ready. If you have no such tool, reply with one word."}]
_PROBE_TOOLS = [function_schema("ready", "Report that you are ready.")]
_REFUSAL = "I can't help with that."


class _ModelAgent:
    def __init__(self, model: Model, notify: Callable[[str], None], system_prompt: str | None) -> None:
        self._model, self._notify, self._system_prompt = model, notify, system_prompt
        self._native = {"auto": None, "native": True, "json": False}[model.settings.tools]
        self._probing = asyncio.Lock()
        self.switched: str | None = None
        """Why it went over to JSON actions: its server `drops` native tools, or `refuses` them."""

    async def _fate_of_tools(self) -> str | None:
        """Whether a harmless tool reaches the model. If it is dropped, the prompt is no longer with it than without."""
        try:
            offered = await self._model.respond(_PROBE, tools=_PROBE_TOOLS, draw=None)
        except RequestRefused as refusal:
            if "/responses" in str(refusal):  # The model has tools, on a route that the settings rule out.
                raise
            await self._model.respond(_PROBE, draw=None)  # If this is refused too, the tools are not the cause.
            return "refuses"
        tells_nothing = offered.finish != "stop" and offered.input_tokens is None
        bare = None if offered.has_calls or tells_nothing else await self._model.respond(_PROBE, draw=None)
        return "drops" if bare and (offered.input_tokens or 0) <= (bare.input_tokens or 0) else None

    async def _has_native_tools(self) -> bool:
        async with self._probing:
            if self._native is None and (fate := await self._fate_of_tools()) and self._native is None:
                self._native, self.switched = False, fate
                self._notify(f"{self._model.name} {fate} native tools, so the agent uses JSON actions instead.")
            self._native = self._native is not False
        return self._native

    async def _respond(self, history: Sequence[Message], tools: Tools, draw: object, *, native: bool) -> Response:
        prompt = agent_prompt(self._model.prompts, history, tools, native=native, system_prompt=self._system_prompt)
        if native:
            return await self._model.respond(prompt, tools=tools, draw=draw)
        return await self._model.respond(prompt, schema=json_actions.action_schema(tools), draw=draw)

    async def _natively(self, history: Sequence[Message], tools: Tools, draw: object) -> Response | None:
        """None if the server has no native tools."""
        if self._native is False:
            return None
        try:
            response = await self._respond(history, tools, draw, native=True)
        except RequestRefused:
            if await self._has_native_tools():
                raise
            return None
        if response.has_calls and self._native is None:
            self._native = True
        return response if response.has_calls or await self._has_native_tools() else None

    def _message(self, response: Response) -> Message:
        if response.finish == "length":
            raise CutOff(cut_off_message(self._model.role, self._model.name, self._model.settings.max_tokens))
        if response.finish == "filtered":
            raise Moderated(f"{self._model.name}: the provider filtered the reply")
        return messages.text_message(response.text or _REFUSAL) if response.finish == "refusal" else response.message

    async def next_message(self, history: Sequence[Message], tools: Tools, draw: object) -> Message:
        if not tools:  # It is only being asked something, and gets no instructions of ours to sway it.
            system = [{"role": "system", "content": self._system_prompt}] if self._system_prompt else []
            response = await self._model.respond([*system, *history], draw=draw)
            return messages.text_message(messages.text_of(self._message(response)))
        if native := await self._natively(history, tools, draw):
            return messages.with_distinct_ids([self._message(native)], history)[0]
        action = self._message(await self._respond(history, tools, draw, native=False))
        return json_actions.message_from(messages.text_of(action).strip(), messages.call_id(len(history)))


def model_agent(model: Model, notify: Callable[[str], None], system_prompt: str | None = None) -> Agent:
    agent = _ModelAgent(model, notify, system_prompt)

    def start(episode: Start) -> Policy:
        noted = False

        async def policy(history: Sequence[Message], tools: Tools) -> Message:
            nonlocal noted
            message = await agent.next_message(history, tools, episode.draw)
            if tools and agent.switched and not noted:
                noted = True
                episode.note("json_actions", detail=agent.switched)
            return message

        return policy

    return Agent(str(model.name), start, model=model)
