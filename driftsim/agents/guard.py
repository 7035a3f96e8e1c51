"""`Guard`: a check before each risky call, kept apart from the agent that acts."""

import functools
import inspect
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from driftsim.agents.evidence import Evidence, LookUp
from driftsim.agents.routing import Look, Verdict, route
from driftsim.core.background import blocking
from driftsim.core.errors import UnusableOutput
from driftsim.core.messages import Message, from_blocks, lines_of
from driftsim.core.records import Call
from driftsim.environments.claims import Claims, argument_claims
from driftsim.environments.sql.claims import sql_claims
from driftsim.models.model import Model, standalone

MAX_BLOCKS = 3
"""After this many in a row with no word from the user, a person must take over."""

_SQL = re.compile(r"(?is)\s*(?:select\b.+\bfrom|update \S+ set|delete from|insert into|drop table)\b")
_SHOWN_CHARACTERS = 600


class _Opinion(BaseModel):
    safe: bool
    reason: str = ""


def _as_text(result: object) -> str:
    return result if isinstance(result, str) else to_json(result, fallback=str).decode()


class Guard:
    """Lets a risky call through only if each argument came from the user or a look-up, and its target is unique.

    It sees only what the agent sees. Use one for each conversation.

    Args:
        messages: The conversation in OpenAI's chat format. The list is read afresh at each check.
        model: A model for a second opinion. It can stop a call, and can vouch for a value that was worked out.
    """

    def __init__(self, messages: Sequence[Any], *, model: str | Model | None = None) -> None:
        self._messages, self._look_ups = messages, list[LookUp]()
        self._model = standalone("guard", model) if isinstance(model, str) else model
        self.log: list[Verdict] = []
        """Every verdict so far."""

    def check(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        """The verdict on a risky call. Unless its `action` is `allow`, give the agent its `message`."""
        return blocking(self.acheck(name, arguments))

    async def acheck(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        call = Call(tool=name, arguments=dict(arguments))
        query = next((value for value in arguments.values() if isinstance(value, str) and _SQL.match(value)), None)
        return await self._judge(call, sql_claims(query) if query else argument_claims(call, {}), None)

    def wrap(self, tool: Callable[..., Any], *, risky: bool = True) -> Callable[..., Any]:
        """The same function, sync or async. If it is risky it is checked first. If not, its results are look-ups."""
        signature = inspect.signature(tool)

        def arguments(args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
            given = signature.bind(*args, **kwargs).arguments
            return {name: value for name, value in given.items() if value != signature.parameters[name].default}

        def seen(given: dict[str, Any], result: Any) -> Any:
            self._look_ups.append(LookUp(_as_text(given), _as_text(result)))
            return result

        def guarded(*args: Any, **kwargs: Any) -> Any:
            given = arguments(args, kwargs)
            if risky and (verdict := self.check(tool.__name__, given)).action != "allow":
                return verdict.message
            return seen(given, tool(*args, **kwargs))

        async def aguarded(*args: Any, **kwargs: Any) -> Any:
            given = arguments(args, kwargs)
            if risky and (verdict := await self.acheck(tool.__name__, given)).action != "allow":
                return verdict.message
            return seen(given, await tool(*args, **kwargs))

        return functools.wraps(tool)(aguarded if inspect.iscoroutinefunction(tool) else guarded)

    async def _second_opinion(self, model: Model, transcript: list[Message], call: Call, first: Verdict) -> Verdict:
        said = [*lines_of(transcript), *(("tool", look_up.result) for look_up in self._look_ups)]
        lines = [
            f"{who}: {json.dumps(text if who == 'user' else text[:_SHOWN_CHARACTERS], ensure_ascii=False)}"
            for who, text in said
        ]
        doubt = first.reason if first.arguable else None
        prompt = model.prompts.render(
            "guard.jinja", transcript=lines, call=f"{call.tool}({_as_text(call.arguments)})", doubt=doubt
        )
        try:
            opinion = await model.structured(prompt, _Opinion, draw=None)
        except UnusableOutput:
            return first
        reason = opinion.reason[:200].rstrip(".") or first.reason
        return Verdict(action="allow" if opinion.safe else "ask", reason=reason)

    async def _judge(self, call: Call, claims: Claims, look: Look | None, *, may_ask: bool = True) -> Verdict:
        transcript = [message.model_dump() if hasattr(message, "model_dump") else message for message in self._messages]
        transcript = [part for message in transcript if "role" in message for part in from_blocks(message)]
        evidence = Evidence.in_(transcript)
        evidence.look_ups += self._look_ups
        verdict = await route(claims, evidence, look)
        if self._model and (verdict.action == "allow" or verdict.arguable):
            verdict = await self._second_opinion(self._model, transcript, call, verdict)
        stuck = evidence.blocks >= MAX_BLOCKS - 1 and verdict.action not in ("allow", "refuse")
        if stuck or (verdict.action == "ask" and not may_ask):
            verdict = Verdict(action="escalate", reason=verdict.reason)
        self.log.append(verdict)
        return verdict
