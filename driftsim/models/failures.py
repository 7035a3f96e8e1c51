"""What a failed attempt means: stop, give this request up, put it in another way, or wait and try again.

Status, error code and delay decide. The message does only where providers give two causes one code.
"""

import math
import re
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime

from driftsim.core.errors import AccessDenied, ContextOverflow, DriftsimError, Moderated, RequestRefused, RunStopped
from driftsim.models.protocol import Failure, ModelName, Request

MAX_WAIT_SECONDS = 120.0

_SPENT = {"insufficient_quota", "billing_error", "billing_hard_limit_reached", "billing_not_active"}
_PASSING = {"rate_limit_exceeded", "rate_limit_error", "resource_exhausted"}
_DENIED = {"invalid_api_key", "api_key_invalid", "permission_error", "permission_denied", "model_not_found"}
_MODERATED = {"content_filter", "content_policy_violation", "moderation_blocked", "invalid_prompt"}

_SAYS_SPENT = re.compile(r"(?i)exceeded your current quota|credit balance|spend\w*.?limit|usage limit")
_SAYS_MODERATED = re.compile(r"(?i)moderat|flagged|guardrail")
_SAYS_OVERFLOW = re.compile(r"(?i)context.?(?:length|size|window)|prompt is too long|maximum context|too many tokens")
_SAYS_WAIT = re.compile(r"(?i)(?:retry|try again) in (\d+(?:\.\d+)?) ?(ms|s)")
_NAMES_THE_FORMAT = re.compile(r"(?i)response.?format|json.?(?:schema|object)|output_config|text\.format|structured")


def _values(body: object, *keys: str) -> Iterator[str]:
    """At any depth, since each provider nests its error in its own way."""
    parts = body.items() if isinstance(body, dict) else enumerate(body) if isinstance(body, list) else ()
    for key, value in parts:
        yield from [value] if key in keys and isinstance(value, str) else _values(value, *keys)


def _seconds(text: str) -> float:
    try:
        seconds = float(text.removesuffix("s"))
    except ValueError:
        try:
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        except ValueError:
            return 0.0
    return seconds if math.isfinite(seconds) else 0.0


def delay_of(failure: Failure) -> float | None:
    """The wait that the provider asks for, in seconds."""
    if given := failure.headers.get("retry-after") or next(_values(failure.body, "retryDelay"), None):
        return _seconds(given)
    said = _SAYS_WAIT.search(failure.message)
    return float(said[1]) / (1000 if said[2] == "ms" else 1) if said else None


def _is_spent(failure: Failure, codes: set[str]) -> bool:
    if failure.status == 402 or codes & _SPENT or any("PerDay" in name for name in _values(failure.body, "quotaId")):
        return True
    passes = codes & _PASSING or delay_of(failure) is not None
    return failure.status in (400, 403, 429) and not passes and bool(_SAYS_SPENT.search(failure.message))


def final_error(failure: Failure, name: ModelName, said: str, *, has_answered: bool) -> DriftsimError | None:
    """None if the call is worth another try. A model that `has_answered` has shown that the key is good."""
    status = failure.status
    codes = {code.lower() for code in _values(failure.body, "code", "type", "status", "reason")}
    if _is_spent(failure, codes):
        return RunStopped(f"{name}: the account's quota or credit is spent. The provider said: {said}")
    if codes & _MODERATED or (status == 403 and _SAYS_MODERATED.search(failure.message)):
        return Moderated(f"{name}: moderation stopped this request. The provider said: {said}")
    if status == 404:
        return AccessDenied(f"{name}: no such model, or no API at that address. The provider said: {said}")
    if status == 401 or (status in (400, 403) and codes & _DENIED) or (status == 403 and not has_answered):
        return AccessDenied(f"{name}: the API key was refused. The provider said: {said}")
    if status == 413 or (status in (400, 422) and _SAYS_OVERFLOW.search(failure.message)):
        return ContextOverflow(f"{name}: context overflow: the prompt is longer than the model takes. {said}")
    if status is not None and status < 500 and status not in (408, 409, 429):
        return RequestRefused(f"{name}: the request was refused with status {status}: {said}")
    if (wait := delay_of(failure) or 0) > MAX_WAIT_SECONDS:
        return RunStopped(f"{name}: the provider asks for a wait of {wait / 60:.0f} minutes")
    return None


def another_way(failure: Failure, name: ModelName, request: Request) -> dict[str, str]:
    """Fields of the request that would avoid what the server refused. None is offered twice."""
    said, chooses_an_api = failure.message, name.provider == "openai" and request.api is None
    if chooses_an_api and request.prefers_responses(name) and failure.status in (404, 405):
        return {"api": "chat"}
    if chooses_an_api and failure.status in (400, 404) and re.search(r"(?i)/responses|responses api", said):
        return {"api": "responses"}
    if failure.status not in (400, 422):
        return {}
    if request.max_tokens and not request.limit_field and name.provider == "openai" and "max_" in said:
        only_the_new = "max_completion_tokens" in said and not re.search(r"max_tokens(?!\W*:)", said)
        return {"limit_field": "max_tokens" if only_the_new else "max_completion_tokens"}
    if request.schema and request.output != "text" and _NAMES_THE_FORMAT.search(said):
        return {"output": "text" if request.output else "json"}
    return {}
