"""The models that a dialogue may use besides the agent: the user's, the service's, the judge and the guard's."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from driftsim.core.errors import UnusableOutput
from driftsim.core.records import Call
from driftsim.models.model import Model, unless_rules
from driftsim.models.pool import Pool
from driftsim.simulator.engine import UserModels

_SHOWN_CHARACTERS = 1_000


@dataclass(frozen=True)
class DialogueModels:
    """Optional models for each role. A role set to `None` uses rules."""

    user: UserModels = field(default_factory=UserModels)
    service: Model | None = None
    judge: Model | None = None
    guard: Model | None = None

    @classmethod
    def all_played_by(cls, model: str | None, pool: Pool | None = None) -> Self:
        others = (unless_rules(role, model, pool) for role in ("service", "judge", "guard"))
        return cls(UserModels.all_played_by(model, pool), *others)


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
