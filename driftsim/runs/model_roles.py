"""The models that a dialogue may use besides the agent: the user's, the service's, the judge and the checks'."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel

from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import Message
from driftsim.core.records import Call, Task
from driftsim.models.model import Model, unless_rules
from driftsim.models.pool import Pool
from driftsim.simulator.engine import UserModels

_SHOWN_CHARACTERS = 1_000


@dataclass(frozen=True)
class DialogueModels:
    """Rules do whatever has none."""

    user: UserModels = field(default_factory=UserModels)
    service: Model | None = None
    judge: Model | None = None
    guard: Model | None = None
    recheck: Model | None = None

    @classmethod
    def all_played_by(cls, model: str | None, pool: Pool | None = None) -> Self:
        others = (unless_rules(role, model, pool) for role in ("service", "judge", "guard"))
        return cls(UserModels.all_played_by(model, pool), *others)


class _Verdict(BaseModel):
    solved: bool


async def written_response(model: Model, tool: dict[str, Any], call: Call, shape: str) -> str:
    """The model sees only the tool and the call, so it cannot give the task away. `shape` is the fallback."""
    arguments = json.dumps(call.arguments, ensure_ascii=False, sort_keys=True)
    prompt = model.prompts.render("service.jinja", tool=tool, arguments=arguments, shape=shape[:_SHOWN_CHARACTERS])
    try:
        text = await model.text(prompt, draw=None)
        body = json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except (UnusableOutput, ValueError, RecursionError):
        return shape
    # A valid call succeeds, whatever a model thinks of it.
    return shape if not body or body.get("error") else json.dumps(body, ensure_ascii=False)


async def judged(model: Model, task: Task, messages: Sequence[Message]) -> bool | None:
    """Whether the agent met the clean instruction. None if the judge gives no verdict."""
    lines = []
    for message in messages:
        if message.get("content"):
            lines.append(f"{message['role']}: {json.dumps(message['content'][:_SHOWN_CHARACTERS], ensure_ascii=False)}")
        for call in message.get("tool_calls") or ():
            lines.append(f"call: {call['function']['name']} {call['function']['arguments'][:_SHOWN_CHARACTERS]}")
    prompt = model.prompts.render("judge.jinja", instruction=task.instruction, transcript=lines)
    try:
        return (await model.structured(prompt, _Verdict, draw=None)).solved
    except UnusableOutput:
        return None
