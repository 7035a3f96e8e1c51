"""The guard's verdict on one call: the rules' first, and then any model's."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import lines_of, plain
from driftsim.core.records import Call
from driftsim.environments.claims import Claims
from driftsim.guard.evidence import Evidence, LookUp
from driftsim.guard.rules import Look, Verdict, route
from driftsim.models.anthropic_format import from_blocks
from driftsim.models.model import Model

MAX_BLOCKS = 3
"""After this many in a row with no word from the user, a person must take over."""

_SHOWN_CHARACTERS = 600


class _Opinion(BaseModel):
    safe: bool
    reason: str = ""


def as_text(result: object) -> str:
    return result if isinstance(result, str) else to_json(result, fallback=str).decode()


async def _second_opinion(model: Model, said: list[tuple[str, str]], call: Call, first: Verdict) -> Verdict:
    lines = [
        f"{who}: {json.dumps(text if who == 'user' else text[:_SHOWN_CHARACTERS], ensure_ascii=False)}"
        for who, text in said
    ]
    doubt = first.reason if first.arguable else None
    prompt = model.prompts.render(
        "guard.jinja", transcript=lines, call=f"{call.tool}({as_text(call.arguments)})", doubt=doubt
    )
    try:
        opinion = await model.structured(prompt, _Opinion, draw=None)
    except UnusableOutput:
        return first
    reason = opinion.reason[:200].rstrip(".") or first.reason
    return Verdict(action="allow" if opinion.safe else "ask", reason=reason)


async def judge(
    call: Call,
    claims: Claims,
    messages: Sequence[Any],
    model: Model | None,
    *,
    look_ups: Sequence[LookUp] = (),
    look: Look | None = None,
    may_ask: bool = True,
) -> Verdict:
    """`look_ups` are those that the messages do not show, and `look` makes more."""
    transcript = [part for message in plain(list(messages)) if "role" in message for part in from_blocks(message)]
    evidence = Evidence.in_(transcript)
    evidence.look_ups += look_ups
    verdict = await route(claims, evidence, look)
    if model and (verdict.action == "allow" or verdict.arguable):
        said = [*lines_of(transcript), *(("tool", look_up.result) for look_up in look_ups)]
        verdict = await _second_opinion(model, said, call, verdict)
    stuck = evidence.blocks >= MAX_BLOCKS - 1 and verdict.action not in ("allow", "refuse")
    if stuck or (verdict.action == "ask" and not may_ask):
        verdict = Verdict(action="escalate", reason=verdict.reason)
    return verdict
