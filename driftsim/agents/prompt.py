"""What a model agent is sent. Training data in JSON actions is made by the same function."""

from collections.abc import Sequence
from typing import Any

from driftsim.agents import json_actions
from driftsim.core.messages import Message
from driftsim.models.prompts import Prompts


def agent_prompt(
    prompts: Prompts,
    history: Sequence[Message],
    tools: Sequence[dict[str, Any]],
    *,
    native: bool,
    system_prompt: str | None = None,
) -> list[Message]:
    functions = [tool["function"] for tool in tools]
    prompt = prompts.render("agent.jinja", tools=functions, json_actions=not native, system_prompt=system_prompt)
    # A prompt file with no call blocks is one piece of text, and that is the system prompt.
    prompt = [prompt[0] | {"role": "system"}] if len(prompt) == 1 else prompt
    if history and history[0]["role"] == "system":  # Many servers take only one system message.
        prompt[0]["content"] += f"\n\n{history[0]['content']}"
        history = history[1:]
    return [*prompt, *(history if native else json_actions.as_plain_text(history))]
