"""Every other provider, through LiteLLM."""

import copy
import os
import re
from typing import Any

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
        self._name, self._complete = name, litellm.acompletion
        model = re.sub("^ollama/", "ollama_chat/", name.model)  # The other route has no tools.
        self._fields: dict[str, Any] = {"model": model, "api_base": name.url, "timeout": timeout, "max_retries": 0}
        if name.url and name.model.startswith("openai/") and not os.environ.get("OPENAI_API_KEY"):
            self._fields["api_key"] = "none"

    async def complete(self, request: Request) -> Response:
        fields = self._fields | chat_format.request_fields(request, self._name)
        if request.max_tokens:  # LiteLLM hands OpenAI's newer name on to hosts that ignore it, such as DeepSeek.
            is_openais = re.match("openai/|azure/", self._name.model)
            fields["max_completion_tokens" if is_openais else "max_tokens"] = request.max_tokens
        if "claude" in self._name.model:
            marked: list[dict[str, Any]] = [{"role": "system"}, *[{"index": -1}] * bool(request.tools)]
            fields["cache_control_injection_points"] = [{"location": "message", **where} for where in marked]
        try:
            # LiteLLM edits the messages that it is given.
            answer = await self._complete(**copy.deepcopy(fields | request.extra_beside(fields)))
        except Exception as error:  # LiteLLM's errors have no common base.
            raise (Failure(str(error), 404) if "Provider NOT provided" in str(error) else Failure.of(error)) from None
        return chat_format.response_from(answer.model_dump(warnings=False))

    async def close(self) -> None:
        """LiteLLM keeps its own clients."""
