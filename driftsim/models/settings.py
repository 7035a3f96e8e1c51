"""The roles that a model can play, and how each is set up."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationError

from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Record
from driftsim.models.protocol import ModelName

ROLES = ("frames", "faults", "reader", "listener", "speaker", "service", "judge", "guard", "demonstrator", "agent")
RULES = "rules"


class RoleSettings(Record):
    """Any field not named here is sent in the request's body as it is."""

    model_config = ConfigDict(extra="allow")

    model: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, ge=1)
    input_price: float | None = Field(default=None, ge=0)
    cached_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)
    """US dollars for a million tokens."""
    tools: Literal["auto", "native", "json"] = "auto"
    """How an agent calls tools."""
    api: Literal["auto", "chat", "responses"] = "auto"
    """Which of OpenAI's routes an `openai/` model is called on."""
    effort: str | None = None
    """How hard it reasons, in its provider's own word."""


def cut_off_message(role: str, name: ModelName, limit: int | None) -> str:
    which = f"its limit of {limit:,} tokens" if limit else "the default limit on tokens"
    setting = f"{'agent' if role == 'oracle' else role}.max_tokens"
    return f"{name} was cut off at {which}, which counts any reasoning. Raise that with --role {setting}=N"


def role_settings(
    model: str | None, roles: Mapping[str, Mapping[str, Any]], known: Sequence[str]
) -> dict[str, RoleSettings]:
    """Each role's settings. `model` plays every role but the agent, and the role `all` sets defaults."""
    if unknown := [role for role in roles if role not in (*known, "all")]:
        raise InputError(f"unknown role '{unknown[0]}'. The roles are {', '.join(known)} and all")
    if "model" in roles.get("agent", {}):
        raise InputError("an agent's model is given as the agent, not as a role's setting")
    settings = {}
    for role in known:
        # Whoever writes the openings also reads them back, unless another model is named.
        writer = roles.get("faults", {}) if role == "reader" and "model" not in roles.get(role, {}) else {}
        given = {"model": model, **roles.get("all", {}), **writer, **roles.get(role, {})}
        if role == "agent" or given["model"] == RULES:
            given["model"] = None
        try:
            settings[role] = RoleSettings.model_validate(given)
        except ValidationError as error:
            raise InputError(f"the settings of role '{role}': {describe_invalid(error)}") from None
        if (chosen := settings[role].model) is not None:
            ModelName.parse(chosen)
    return settings
