"""Anthropic, and any endpoint that speaks its messages API."""

import os

import anthropic

from driftsim.core.errors import AccessDenied
from driftsim.models import anthropic_format
from driftsim.models.protocol import Failure, ModelName, Request, Response


class AnthropicProvider:
    def __init__(self, name: ModelName, timeout: float) -> None:
        key = os.environ.get("ANTHROPIC_API_KEY")
        if not key and not (name.url or os.environ.get("ANTHROPIC_BASE_URL")):
            raise AccessDenied(f"{name} needs a key. Set ANTHROPIC_API_KEY")
        # The SDK adds /v1 itself, but people give the same URL for every provider.
        url = name.url and name.url.rstrip("/").removesuffix("/v1")
        self._model = name.model
        self._client = anthropic.AsyncAnthropic(api_key=key or "none", base_url=url, timeout=timeout, max_retries=0)

    async def complete(self, request: Request) -> Response:
        fields = anthropic_format.request_fields(request)
        # The SDK has no argument for temperature, though some models and compatible servers take it.
        temperature = {} if request.temperature is None else {"temperature": request.temperature}
        extra = temperature | request.extra_beside(fields)
        try:
            answer = await self._client.messages.create(model=self._model, **fields, extra_body=extra)
            body = answer.to_dict(warnings=False)
        except (anthropic.APIError, AttributeError, ValueError) as error:  # The last two: it is not a JSON object.
            raise Failure.of(error) from None
        return anthropic_format.response_from(body)

    async def close(self) -> None:
        await self._client.close()
