"""OpenAI, and any endpoint that speaks its chat or Responses API."""

import os
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

import openai

from driftsim.core.errors import AccessDenied
from driftsim.models import chat_format, responses_format
from driftsim.models.protocol import Failure, ModelName, Request, Response


class OpenAIProvider:
    def __init__(self, name: ModelName, timeout: float) -> None:
        key, url = os.environ.get("OPENAI_API_KEY"), name.url or os.environ.get("OPENAI_BASE_URL", "")
        if not key and not url:
            raise AccessDenied(f"{name} needs a key. Set OPENAI_API_KEY")
        address, _, query = url.partition("?")
        self._name, self._is_elsewhere = name, bool(url)
        self._client = openai.AsyncOpenAI(
            api_key=key or "none",
            base_url=address or None,
            default_query=dict(parse_qsl(query.replace("+", "%2B"))),
            timeout=timeout,
            max_retries=0,
            # aiohttp keeps up with more calls at once than the default does, but refuses a URL with a password in it.
            http_client=None if "@" in address else openai.DefaultAioHttpClient(),
        )

    def _limit(self, request: Request) -> dict[str, int]:
        """Ollama ignores OpenAI's name for it in silence, so another host is sent the older name as well."""
        unless_refused = ["max_completion_tokens", *["max_tokens"] * self._is_elsewhere]
        names = [request.limit_field] if request.limit_field else unless_refused
        return dict.fromkeys(names, request.max_tokens) if request.max_tokens else {}

    async def _create(self, route: Any, request: Request, fields: dict[str, Any]) -> Any:
        try:
            answer = await route.create(model=self._name.model, **fields, extra_body=request.extra_beside(fields))
            return answer.to_dict(warnings=False)
        except (openai.APIError, AttributeError, ValueError) as error:  # The last two: it is not a JSON object.
            raise Failure.of(error) from None

    async def complete(self, request: Request) -> Response:
        if request.api == "responses" or (request.api is None and request.prefers_responses(self._name)):
            extra = dict(request.extra)  # The chat API's name for the effort would be refused here.
            request = replace(request, effort=extra.pop("reasoning_effort", request.effort), extra=extra)
            fields = responses_format.request_fields(request)
            return responses_format.response_from(await self._create(self._client.responses, request, fields))
        fields = chat_format.request_fields(request, self._name) | self._limit(request)
        return chat_format.response_from(await self._create(self._client.chat.completions, request, fields))

    async def close(self) -> None:
        await self._client.close()
