"""A taskset and an environment for verifiers 0.4. The model answers in JSON actions, and driftsim runs them."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import verifiers.v1 as vf
from pydantic import TypeAdapter
from verifiers.v1.configs.env import SingleAgentEnvConfig
from verifiers.v1.runtimes import SubprocessConfig

from driftsim.agents import json_actions
from driftsim.agents.prompt import agent_prompt
from driftsim.core import messages
from driftsim.core.errors import AgentFailure
from driftsim.core.messages import Message
from driftsim.core.records import Case
from driftsim.dialogue.config import MAX_TURNS
from driftsim.dialogue.dialogue import Dialogue
from driftsim.jobs.load_cases import folder_of, load_cases
from driftsim.models.prompts import Prompts
from driftsim.publishing import layout

__all__ = ["DriftsimEnv", "DriftsimTaskset"]


@cache
def _cases(source: str | None) -> dict[str, Case]:
    return {case.id: case for case in load_cases(source)}


class DriftsimTasksetConfig(vf.TasksetConfig):
    cases: str | None = None
    """Whatever `load_cases` takes. The bundled suite by default."""
    split: Literal["train", "test", "all"] = "train"
    """Of an export. Other sources have no splits, and are played whole."""


class DriftsimTaskset(vf.Taskset[vf.Task, DriftsimTasksetConfig]):
    def load(self) -> Iterator[vf.Task]:
        source, wanted = self.config.cases, self.config.split
        split = layout.split_in(folder_of(source)) if source and wanted != "all" else None
        for case in _cases(source).values():
            if split is None or split.of(case.task) == wanted:
                yield vf.Task(vf.TaskData(id=case.id, description=case.opening), self.config.task)


class DriftsimEnvConfig(SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime=SubprocessConfig())
    """It only chats, so it needs no sandbox of verifiers' own."""
    persona: str = "rational"
    user_model: str | None = None
    seed: int = 0
    """The same for every rollout, so those of a group meet the same user."""
    turns: int = MAX_TURNS


class DriftsimEnv(vf.Env[DriftsimEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        config = self.config
        case = _cases(config.taskset.cases)[task.data.id]
        async with Dialogue(case, persona=config.persona, model=config.user_model, seed=config.seed) as dialogue:
            system, *opening = agent_prompt(Prompts(), dialogue.messages, dialogue.tools, native=False)
            prompted = task.with_data(
                system_prompt=system["content"], prompt=TypeAdapter(vf.Messages).validate_python(opening)
            )
            async with agents.agent.interaction(prompted) as model:
                told = len(dialogue.messages)

                async def agent(history: list[Message], tools: list[dict[str, Any]]) -> Message:
                    news = json_actions.as_plain_text(history)[-1]["content"] if len(history) > told else None
                    if (segment := await model.turn(news)).terminated:
                        raise AgentFailure("the rollout reached one of verifiers' limits")
                    return json_actions.message_from(segment.last_reply, messages.call_id(len(history)))

                episode = await dialogue.arun(agent, max_turns=config.turns)
                if episode.reward.total is None or model.trace.errors:
                    model.trace.drop(episode.error or "the task has no reference solution")
                else:
                    model.trace.record_reward("driftsim", episode.reward.total)
