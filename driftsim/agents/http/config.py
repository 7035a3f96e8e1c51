"""What is sent to an agent's route, and where its response has the reply."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import jmespath
from pydantic import ConfigDict, Field, ValidationError, field_validator, model_validator

from driftsim.core import files, yaml_text
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.records import Record

PLACEHOLDERS = ("message", "messages", "tools", "dialogue_id", "tool_url", "database_url")
_PLACEHOLDER = re.compile(r"\$([a-z_]+)")


def filled(template: Any, given: Mapping[str, Any]) -> Any:
    """A text that is only a placeholder becomes its value, of whatever type. What is filled in is not read again."""
    if isinstance(template, dict):
        return {name: filled(part, given) for name, part in template.items()}
    if isinstance(template, list):
        return [filled(part, given) for part in template]
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return given[whole[1]]
    return _PLACEHOLDER.sub(lambda found: str(given.get(found[1], found[0])), template)


class AgentConfig(Record):
    model_config = ConfigDict(extra="forbid")

    request: dict[str, Any] = Field(default_factory=dict)
    """With `reply`, the whole body. Otherwise, fields to add to the route's usual one, or with null to take out."""
    reply: str | None = None
    """A JMESPath expression for the agent's words, or its messages."""
    calls: str | None = None
    """One for the calls that it ran itself, each with `name`, `arguments` and any `result`."""
    tool_host: str = "127.0.0.1"
    """The address of this machine at which the agent reaches `$tool_url`."""

    @field_validator("reply", "calls")
    @classmethod
    def _is_an_expression(cls, expression: str | None) -> str | None:
        try:
            return expression and jmespath.compile(expression).expression
        except ValueError:
            raise ValueError(f"'{expression}' is no JMESPath expression, such as output.text") from None

    @model_validator(mode="after")
    def _can_be_filled(self) -> Self:
        try:
            filled(self.request, dict.fromkeys(PLACEHOLDERS))
        except KeyError as error:
            raise ValueError(f"${error.args[0]} is none of ${', $'.join(PLACEHOLDERS)}") from None
        if self.reply and not (self.uses("message") or self.uses("messages")):
            raise ValueError("with `reply`, `request` is the whole body, so it needs $message or $messages")
        return self

    def uses(self, placeholder: str) -> bool:
        return placeholder in _PLACEHOLDER.findall(str(self.request))

    @classmethod
    def load(cls, path: Path | None) -> Self:
        try:
            return cls.model_validate(yaml_text.typed(files.read_yaml(path)) if path else {})
        except ValidationError as error:
            raise InputError(f"{path}: {describe_invalid(error)}") from None
