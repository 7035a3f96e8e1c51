"""A language model as the agent, with native tools or JSON actions."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from driftsim.agents import json_actions
from driftsim.agents.base import Agent, Policy, Start
from driftsim.core import messages
from driftsim.core.errors import ProviderError
from driftsim.core.messages import Message
from driftsim.environments.base import function_schema
from driftsim.models.model import Model, without_thinking
from driftsim.models.protocol import Response

Tools = Sequence[dict[str, Any]]

_PROBE = [{"role": "user", "content": "Call the tool named ready. If you have no such tool, reply with one word."}]
_PROBE_TOOLS = [function_schema("ready", "Report that you are ready.")]
_REFUSAL = "I can't help with that."


class _ModelAgent:
    def __init__(self, model: Model, notify: Callable[[str], None], system_prompt: str | None) -> None:
        self._model, self._notify, self._system_prompt = model, notify, system_prompt
        self._native = {"auto": None, "native": True, "json": False}[model.settings.tools]
        self._probing = asyncio.Lock()

    async def _has_native_tools(self) -> bool:
        """Some servers drop tools without a word. Then the prompt is no longer with them than without."""
        async with self._probing:
            if self._native is None:
                offered = await self._model.respond(_PROBE, tools=_PROBE_TOOLS, draw=None)
                bare = None if offered.tool_calls else await self._model.respond(_PROBE, draw=None)
                self._settle(native=bare is None or (offered.input_tokens or 0) > (bare.input_tokens or 0))
        return bool(self._native)

    def _settle(self, *, native: bool) -> None:
        if self._native is None:
            self._native = native
            if not native:
                self._notify(f"{self._model.name} drops native tools, so the agent uses JSON actions instead.")

    async def _respond(self, history: Sequence[Message], tools: Tools, draw: object, *, native: bool) -> Response:
        functions = [tool["function"] for tool in tools]
        prompt = self._model.prompts.render(
            "agent.jinja", tools=functions, json_actions=not native, system_prompt=self._system_prompt
        )
        # A prompt file with no call blocks is one piece of text, and that is the system prompt.
        prompt = [prompt[0] | {"role": "system"}] if len(prompt) == 1 else prompt
        if history and history[0]["role"] == "system":  # Many servers take only one system message.
            prompt[0]["content"] += f"\n\n{history[0]['content']}"
            history = history[1:]
        if native:
            return await self._model.respond([*prompt, *history], tools=tools, draw=draw)
        as_text = [*prompt, *json_actions.as_plain_text(history)]
        return await self._model.respond(as_text, schema=json_actions.action_schema(tools), draw=draw)

    async def _answer(self, history: Sequence[Message], draw: object) -> Message:
        """With no tools it is only being asked something, and gets no instructions of ours to sway it."""
        system = [{"role": "system", "content": self._system_prompt}] if self._system_prompt else []
        response = await self._model.respond([*system, *history], draw=draw)
        return messages.says(without_thinking(response.text) or _REFUSAL * (response.finish == "refusal"))

    async def next_message(self, history: Sequence[Message], tools: Tools, draw: object) -> Message:
        if not tools:
            return await self._answer(history, draw)
        native = self._native is not False
        try:
            response = await self._respond(history, tools, draw, native=native)
            if native and response.tool_calls:
                self._settle(native=True)
            again = native and not response.tool_calls and not await self._has_native_tools()
        except ProviderError as error:
            if self._native or not native or "status 400" not in str(error) or "tool" not in str(error).lower():
                raise
            self._settle(native=False)
            again = True
        if again:
            native, response = False, await self._respond(history, tools, draw, native=False)

        text, call_id = without_thinking(response.text), f"call_{len(history)}"
        if response.finish == "refusal":
            return messages.says(text or _REFUSAL)
        if not native:
            return json_actions.message_from(text, call_id)
        # Ids come from the position, so that a transcript does not change with a provider's random ones.
        calls = [messages.calls(*call, f"{call_id}_{n}")["tool_calls"][0] for n, call in enumerate(response.tool_calls)]
        return {"role": "assistant", "content": text or None, "tool_calls": calls} if calls else messages.says(text)


def model_agent(model: Model, notify: Callable[[str], None], system_prompt: str | None = None) -> Agent:
    agent = _ModelAgent(model, notify, system_prompt)

    def start(episode: Start) -> Policy:
        return lambda history, tools: agent.next_message(history, tools, episode.draw)

    return Agent(str(model.name), start, model=model)
