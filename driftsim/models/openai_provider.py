"""OpenAI, and any endpoint that speaks its chat API."""

import json
import os

import httpx2
import openai

from driftsim.core.errors import AccessDenied
from driftsim.models import chat_format
from driftsim.models.protocol import Failure, ModelName, Request, Response


class OpenAIProvider:
    """The SDK works out the address and headers once, and its HTTP client sends each request.

    Its typed methods would work them out again for every call, which takes more CPU than the call itself.
    """

    def __init__(self, name: ModelName, timeout: float) -> None:
        key, url = os.environ.get("OPENAI_API_KEY"), name.url or os.environ.get("OPENAI_BASE_URL", "")
        if not key and not url:
            raise AccessDenied(f"{name} needs a key. Set OPENAI_API_KEY")
        # aiohttp takes less CPU than the default transport, but refuses a URL that has a password in it.
        self._http = (openai.DefaultAsyncHttpxClient if "@" in url else openai.DefaultAioHttpClient)(timeout=timeout)
        sdk = openai.AsyncOpenAI(api_key=key or "none", base_url=name.url, http_client=self._http)
        self._model = name.model
        path, mark, query = sdk.base_url.raw_path.partition(b"?")
        self._url = sdk.base_url.copy_with(raw_path=path.rstrip(b"/") + b"/chat/completions" + mark + query)
        self._headers = httpx2.Headers(
            {
                header: value
                for header, value in (sdk.auth_headers | sdk.default_headers).items()
                if isinstance(value, str) and not header.startswith("X-Stainless")  # Those describe this machine.
            }
        )

    async def complete(self, request: Request) -> Response:
        body = json.dumps({"model": self._model, **chat_format.request_fields(request), **request.extra}).encode()
        try:
            answer = await self._http.send(httpx2.Request("POST", self._url, headers=self._headers, content=body))
        except Exception as error:  # Not all of aiohttp's errors are turned into the client's own.
            raise Failure(f"{type(error).__name__}: {error}".rstrip(": ")) from None
        if not answer.is_success:
            raise Failure(answer.text or answer.reason_phrase, answer.status_code, answer.headers.get("retry-after"))
        try:
            return chat_format.response_from(answer.json())
        except ValueError:
            raise Failure(f"the response is not JSON: {answer.text[:200]}") from None

    async def close(self) -> None:
        await self._http.aclose()
