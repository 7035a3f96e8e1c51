"""What every provider offers: one request in, one response out."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol, Self
from urllib.parse import urlsplit

from driftsim.core.errors import InputError
from driftsim.core.messages import Message
from driftsim.core.records import Record

SECRET_NAME = re.compile(r"(?i)key|token|secret|password|authorization")


@dataclass(frozen=True)
class ModelName:
    """`openai/NAME`, `anthropic/NAME` or any LiteLLM name, with an optional `@URL`."""

    provider: str
    model: str
    url: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        name, at, url = re.fullmatch(r"(?s)(.*?)(?:(@)(\w+://.*|localhost.*|\d+\.\d+\.\d+.*))?", text.strip()).groups()  # type: ignore[union-attr]
        provider, _, model = name.partition("/")
        if not name or name.endswith("/") or "://" in name or re.search(r"\s", name):
            raise InputError("a model is openai/NAME, anthropic/NAME or a LiteLLM name, with an optional @URL after it")
        if at and not re.match(r"https?://[^/\s]", url):
            raise InputError(f"the endpoint of '{name}' must start with http:// or https://")
        if provider in ("openai", "anthropic") and model:
            return cls(provider, model, url)
        return cls("litellm", name.removeprefix("litellm/"), url)

    @cached_property
    def endpoint(self) -> str:
        """Where its requests go, with no password or query."""
        if self.url is None:
            return self.model.partition("/")[0] if self.provider == "litellm" else self.provider
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    def __str__(self) -> str:
        """Safe to store and to show."""
        return f"{self.provider}/{self.model}" + (f"@{self.endpoint}" if self.url else "")


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[dict[str, Any]] = ()
    schema: dict[str, Any] | None = None
    """The JSON Schema that the text must follow."""
    temperature: float | None = None
    """Sent only when set, since reasoning models refuse it."""
    max_tokens: int | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)
    """Further fields for the request's body."""


class Response(Record):
    text: str = ""
    tool_calls: tuple[tuple[str, str], ...] = ()
    """Each tool's name, and its arguments as JSON text."""
    finish: Literal["stop", "length", "refusal"] = "stop"
    input_tokens: int | None = None
    output_tokens: int | None = None


@dataclass
class Failure(Exception):
    """One failed attempt, in the same terms for every provider."""

    message: str
    status: int | None = None
    """None when no HTTP response came."""
    retry_after: str | None = None


class Provider(Protocol):
    async def complete(self, request: Request) -> Response:
        """Make one attempt, with no retry. Raises `Failure`."""

    async def close(self) -> None: ...


def without_endpoint(name: str) -> str:
    return re.sub(r"(?s)@\w+://.*", "", name)


def redacted(text: str, name: ModelName, request: Request) -> str:
    """A provider's error without any key, since some servers quote the key that they were sent."""
    named = [*os.environ.items(), *request.extra.items()]
    secrets = [str(value) for key, value in named if SECRET_NAME.search(key) and len(str(value)) >= 6]
    url = urlsplit(name.url or "")
    for secret in sorted(filter(None, [*secrets, url.password, url.query]), key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    # An HTTP client may quote the address with its query encoded anew.
    text = re.sub(r"""(https?://[^\s?'"]+)\?[^\s'"]+""", r"\1?[hidden]", text)
    return re.sub(r"\bsk-[\w*.-]{6,}", "[hidden]", text)
