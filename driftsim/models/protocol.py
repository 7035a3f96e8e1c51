"""What every provider offers: one request in, one response out."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol, Self
from urllib.parse import urlsplit

from pydantic import field_validator

from driftsim.core.errors import InputError
from driftsim.core.messages import Message, storable, storable_data, text_message, text_of
from driftsim.core.records import Record
from driftsim.core.remote import is_a_url
from driftsim.core.seeds import digest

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
    effort: str | None = None

    # How it is put. None leaves that to the provider, and to what its server has refused so far.
    api: Literal["chat", "responses"] | None = None
    output: Literal["json", "text"] | None = None
    """What is asked for in place of the schema, which then goes in the prompt."""
    limit_field: Literal["max_tokens", "max_completion_tokens"] | None = None

    @property
    def prompt(self) -> list[Message]:
        if not (self.schema and self.output):
            return list(self.messages)
        note = f"Reply with one JSON object that follows this schema: {json.dumps(self.schema, ensure_ascii=False)}"
        first, *rest = self.messages
        if first["role"] == "system":
            return [first | {"content": f"{first['content']}\n\n{note}"}, *rest]
        return [{"role": "system", "content": note}, first, *rest]

    @property
    def named_schema(self) -> dict[str, Any]:
        """As both of OpenAI's APIs take it. Only a closed schema can be strict."""
        strict = (self.schema or {}).get("additionalProperties") is False
        return {"name": "reply", "schema": self.schema, "strict": strict}

    def prefers_responses(self, name: ModelName) -> bool:
        """From GPT-5.6 on, OpenAI's models take no tools on chat completions while they reason."""
        return bool(self.tools and re.match(r"gpt-(?:5\.[6-9]|[6-9])", name.model))

    def extra_beside(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The extra fields. One that is an object adds to ours of that name, as `effort` does to a schema."""
        shared = [key for key in fields if isinstance(fields[key], dict) and isinstance(self.extra.get(key), dict)]
        return self.extra | {key: fields[key] | self.extra[key] for key in shared}


class Response(Record):
    message: Message = text_message("")
    finish: Literal["stop", "length", "refusal", "filtered"] = "stop"
    """A refusal is the model's own, and a filter is its provider's."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    """Both are among the input tokens."""

    @field_validator("message")
    @classmethod
    def _storable(cls, message: Message) -> Any:
        return storable_data(message)

    @property
    def text(self) -> str:
        return text_of(self.message).strip()

    @property
    def has_calls(self) -> bool:
        return bool(self.message.get("tool_calls"))


@dataclass
class Failure(Exception):
    """One failed attempt, in the same terms for every provider."""

    message: str
    status: int | None = None
    """None when no HTTP response came."""
    headers: Mapping[str, str] = field(default_factory=dict)
    body: object = None

    @classmethod
    def of(cls, error: BaseException) -> Self:
        """From an SDK's error. One may wrap another, and the innermost holds what the server really said."""
        found, cause = cls(f"{type(error).__name__}: {error}", getattr(error, "status_code", None)), error
        while cause is not None:
            with suppress(AttributeError, RuntimeError):  # It has no response, or one that was not read.
                response = cause.response  # type: ignore[attr-defined]
                if response.status_code >= 400 and response.text:
                    found = cls(response.text, response.status_code, response.headers)
                    with suppress(ValueError):
                        found.body = response.json()
                elif found.body is None and response.status_code >= 400:
                    found.headers = response.headers
            cause = cause.__cause__ or cause.__context__  # type: ignore[assignment]
        return found

    @classmethod
    def within(cls, error: object) -> Self:
        """From an error that came in a response with status 200."""
        code = error.get("code") if isinstance(error, dict) else None
        return cls(f"the model failed: {error}", code if isinstance(code, int) and code >= 400 else None, body=error)


class Provider(Protocol):
    async def complete(self, request: Request) -> Response:
        """Make one attempt, with no retry. Raises `Failure`."""

    async def close(self) -> None: ...


def without_endpoint(name: str) -> str:
    """An agent that is only a URL becomes a name that tells it from others."""
    return f"http-{digest(name)[:6]}" if is_a_url(name) else re.sub(r"(?s)@\w+://.*", "", name)


def redacted(text: str, name: ModelName, request: Request) -> str:
    """A provider's error without any key, since some servers quote the key that they were sent."""
    named = [*os.environ.items(), *request.extra.items()]
    secrets = [str(value) for key, value in named if SECRET_NAME.search(key) and len(str(value)) >= 6]
    url = urlsplit(name.url or "")
    for secret in sorted(filter(None, [*secrets, url.password, url.query]), key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    # An HTTP client may quote the address with its query encoded anew.
    text = re.sub(r"""(https?://[^\s?'"]+)\?[^\s'"]+""", r"\1?[hidden]", text)
    return storable(re.sub(r"\bsk-[\w*.-]{6,}", "[hidden]", text))


def closed_object(**properties: object) -> dict[str, Any]:
    """The JSON Schema of an object that has just these properties, as strict structured output needs."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}
