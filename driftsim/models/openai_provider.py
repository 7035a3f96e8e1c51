"""OpenAI, and any endpoint that speaks its chat API."""

import os

import openai

from driftsim.core.errors import AccessDenied
from driftsim.models import chat_format
from driftsim.models.protocol import Failure, ModelName, Request, Response


class OpenAIProvider:
    def __init__(self, name: ModelName, timeout: float) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not (name.url or os.environ.get("OPENAI_BASE_URL")):
            raise AccessDenied(f"{name} needs a key. Set OPENAI_API_KEY")
        self._model = name.model
        # aiohttp takes less CPU than the default transport, but refuses a URL that has a password in it.
        transport = (
            None if "@" in (name.url or os.environ.get("OPENAI_BASE_URL", "")) else openai.DefaultAioHttpClient()
        )
        self._client = openai.AsyncOpenAI(
            api_key=key or "none", base_url=name.url, timeout=timeout, max_retries=0, http_client=transport
        )

    async def complete(self, request: Request) -> Response:
        body = {"model": self._model, **chat_format.request_fields(request), **request.extra}
        try:
            # The SDK's typed method spends most of its time checking a body that is already plain JSON.
            answer = await self._client.post("/chat/completions", body=body, cast_to=object)
        except openai.APIStatusError as error:
            raise Failure(error.message, error.status_code, error.response.headers.get("retry-after")) from None
        except (openai.APIError, ValueError) as error:
            raise Failure(str(error)) from None
        return chat_format.response_from(answer)

    async def close(self) -> None:
        await self._client.close()
