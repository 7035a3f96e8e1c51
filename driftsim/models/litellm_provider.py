"""Every other provider, through LiteLLM."""

import os

from driftsim.core.errors import AccessDenied
from driftsim.models import chat_format
from driftsim.models.protocol import Failure, ModelName, Request, Response

# Without these, importing LiteLLM fetches a price list and loads any .env file.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
os.environ.setdefault("LITELLM_MODE", "PRODUCTION")


class LiteLLMProvider:
    def __init__(self, name: ModelName, timeout: float) -> None:
        try:
            import litellm
        except ImportError:
            raise AccessDenied(
                f"'{name.model}' is not an openai/ or anthropic/ model, so it needs LiteLLM. In driftsim's "
                'folder, run: pip install ".[litellm]"'
            ) from None
        litellm.suppress_debug_info = True
        self._complete = litellm.acompletion
        self._fields = {"model": name.model, "api_base": name.url, "timeout": timeout, "max_retries": 0}
        if name.url and name.model.startswith("openai/") and not os.environ.get("OPENAI_API_KEY"):
            self._fields["api_key"] = "none"

    async def complete(self, request: Request) -> Response:
        try:
            answer = await self._complete(**(self._fields | chat_format.request_fields(request) | request.extra))
        except Exception as error:  # LiteLLM's errors have no common base.
            headers = getattr(error, "litellm_response_headers", None) or {}
            status = 404 if "Provider NOT provided" in str(error) else getattr(error, "status_code", None)
            raise Failure(str(error), status, headers.get("retry-after")) from None
        return chat_format.response_from(answer.model_dump())

    async def close(self) -> None:
        """LiteLLM keeps its own clients."""
