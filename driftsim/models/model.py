"""A model in one role: text, validated structured output, and tool calls."""

import atexit
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import UnusableOutput, describe_invalid
from driftsim.core.messages import Message
from driftsim.core.seeds import digest
from driftsim.models.pool import Calls, Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName, Request, Response
from driftsim.models.settings import RULES, RoleSettings

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Model:
    role: str
    name: ModelName
    settings: RoleSettings
    prompts: Prompts
    pool: Calls
    on_response: Callable[[Response], None] | None = None

    def fingerprint(self, *prompts: str) -> dict[str, str]:
        """What decides its results, for the manifest. Extra fields may hold keys, so they are hashed."""
        # An agent's reply that reaches its token limit is never scored, so a run can be resumed with a higher one.
        limit = {"max_tokens"} if self.role in ("agent", "oracle") else set()
        deciding = self.settings.model_dump(exclude={"model", "input_price", "cached_price", "output_price", *limit})
        return {
            "model": str(self.name),
            "settings": digest(deciding),
            "prompt": digest([self.prompts.digest(name) for name in prompts]),
        }

    async def respond(
        self,
        messages: Sequence[Message],
        *,
        draw: object,
        tools: Sequence[dict[str, Any]] = (),
        schema: dict[str, Any] | None = None,
    ) -> Response:
        settings = self.settings
        request = Request(
            list(messages),
            tools,
            schema,
            settings.temperature,
            settings.max_tokens,
            settings.model_extra or {},
            effort=settings.effort,
            api=None if settings.api == "auto" else settings.api,
        )
        response = await in_background(self.pool.call(self.role, self.name, settings, request, draw))
        if self.on_response:
            self.on_response(response)
        return response

    async def text(self, messages: Sequence[Message], *, draw: object, schema: dict[str, Any] | None = None) -> str:
        """Raises `UnusableOutput` for a refusal, or a reply that is cut off or empty."""
        response = await self.respond(messages, draw=draw, schema=schema)
        if response.finish != "stop" or not response.text:
            raise UnusableOutput(
                {"length": "it was cut off", "stop": "it was empty"}.get(response.finish, "it was a refusal")
            )
        return response.text

    async def structured(
        self, messages: Sequence[Message], shape: type[Shape], *, draw: object, schema: dict[str, Any] | None = None
    ) -> Shape:
        """Validated here, since some servers ignore the schema. Raises `UnusableOutput`."""
        text = await self.text(messages, draw=draw, schema=schema or shape.model_json_schema())
        try:
            return shape.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1])
        except ValidationError as error:
            raise UnusableOutput(describe_invalid(error)) from None


@cache
def _pool_outside_runs(process: int) -> Pool:
    """A forked process cannot use its parent's clients."""
    pool = Pool(Limits(concurrency=64), stops_for_good=False)
    atexit.register(lambda: os.getpid() == process and blocking(pool.close()))
    return pool


@lru_cache(maxsize=64)
def _with_defaults(role: str, model: str, process: int) -> Model:
    return Model(role, ModelName.parse(model), RoleSettings(), Prompts(), _pool_outside_runs(process))


def standalone(role: str, model: str, pool: Pool | None = None) -> Model:
    """A model for a user or dialogue that is driven from the caller's own loop, with no run folder."""
    made = _with_defaults(role, model, os.getpid())
    return replace(made, pool=pool) if pool else made


def unless_rules(role: str, model: str | None, pool: Pool | None = None) -> Model | None:
    """For a role that rules can play."""
    return None if model is None or model == RULES else standalone(role, model, pool)
