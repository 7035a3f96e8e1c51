"""A model words a scripted agent's turns. It sees the transcript and the draft, and never the case."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from driftsim.agents.base import Agent, Policy, Start
from driftsim.core import messages
from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import Message
from driftsim.core.records import Case
from driftsim.models.model import Model
from driftsim.text import values
from driftsim.text.grounding import unwrapped
from driftsim.text.mentions import VALUE, states

ATTEMPTS = 2
_LINE_CHARACTERS, _MOST_LINES, _LONGEST_TURN = 1_200, 16, 1_500


def _problem(text: str, draft: str, shown: str, case: Case) -> str | None:
    if not text or len(text) > _LONGEST_TURN or text.startswith(("{", "Draft:")):
        return "was not one short message"
    if sum(map(text.count, "?？")) > 1:
        return "asked more than one question"
    if "?" in draft and not any(mark in text for mark in "?？"):
        return "asked nothing"
    numbers = (value for value in VALUE.findall(values.without_list_numbers(text)) if any(map(str.isdigit, value)))
    secrets = (fact.value for fact in case.hidden if fact.kind != "permission" and values.betrays(text, fact.value))
    if any(not states(shown, value.strip("'\"")) for value in numbers) or any(
        not values.betrays(shown, one) for one in secrets
    ):
        return "had a value that nothing showed"
    return None


async def _worded(model: Model, history: Sequence[Message], draft: str, episode: Start) -> str:
    """A final `Answer:` line stays as it is, for any grader to read."""
    lines = [
        f"{who}: {json.dumps(text[:_LINE_CHARACTERS], ensure_ascii=False)}" for who, text in messages.lines_of(history)
    ]
    shown, problem = "\n".join([*(text for _, text in messages.lines_of(history)), draft]), None
    for _ in range(ATTEMPTS):
        kept = [*lines[:2], *lines[2:][-_MOST_LINES:]]
        prompt = model.prompts.render("demonstrator.jinja", transcript=kept, draft=draft, problem=problem)
        try:
            text = unwrapped(await model.text(prompt, draw=episode.draw)).partition("Answer:")[0].strip()
        except UnusableOutput:
            break
        if not (problem := _problem(text, draft, shown, episode.case)):
            episode.note("demonstrated", detail="model")
            return text + "".join(draft.partition("\nAnswer:")[1:])
    episode.note("demonstrated", detail="fallback")
    return draft


def worded_by(model: Model, agent: Agent) -> Agent:
    def start(episode: Start) -> Policy:
        scripted = agent.start(episode)

        async def policy(history: Sequence[Message], tools: list[dict[str, Any]]) -> Message | list[Message]:
            turn = await scripted(history, tools)
            if isinstance(turn, list) or turn.get("tool_calls"):
                return turn
            return messages.text_message(await _worded(model, history, turn["content"], episode))

        return policy

    return replace(agent, start=start)
