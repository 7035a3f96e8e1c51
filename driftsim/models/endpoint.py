"""One endpoint's limits and retries, shared by every role that calls it."""

import asyncio
import math
import random
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

from driftsim.core.errors import AccessDenied, ContextOverflow, DriftsimError, ProviderError, RunStopped
from driftsim.models.protocol import Failure, ModelName, Provider, Request, Response, redacted

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
MAX_WAIT_SECONDS = 120.0
FAILURES_BEFORE_STOPPING = 10

_QUOTA = re.compile(r"(?i)insufficient_quota|exceeded your current quota|credit balance|spend.?limit|billing")
_OVERFLOW = re.compile(r"(?i)context.?(?:length|size|window)|prompt is too long|maximum context|too many tokens")


def _seconds(retry_after: str | None) -> float:
    try:
        seconds = float(retry_after or 0)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after or "").timestamp() - time.time()
        except ValueError:
            return 0.0
    return seconds if math.isfinite(seconds) else 0.0


def _final_error(failure: Failure, name: ModelName, message: str) -> DriftsimError | None:
    """The error to raise now, or None if the call is worth another try."""
    status = failure.status
    if status == 402 or (status in (400, 403, 429) and _QUOTA.search(message)):
        return RunStopped(f"{name}: the account's quota or credit is spent. The provider said: {message}")
    if status in (401, 403):
        return AccessDenied(f"{name}: the API key was refused. The provider said: {message}")
    if status == 404:
        return AccessDenied(f"{name}: no such model, or no API at that address. The provider said: {message}")
    if status == 413 or (status in (400, 422) and _OVERFLOW.search(message)):
        return ContextOverflow(f"{name}: context overflow: the prompt is longer than the model takes. {message}")
    if status is not None and status < 500 and status not in (408, 409, 429):
        return ProviderError(f"{name}: the request was refused with status {status}: {message}")
    if (wait := _seconds(failure.retry_after)) > MAX_WAIT_SECONDS:
        return RunStopped(f"{name}: the provider asks for a wait of {wait / 60:.0f} minutes")
    return None


class Endpoint:
    def __init__(self, concurrency: int, requests_per_minute: float | None) -> None:
        self._slots = asyncio.Semaphore(concurrency)
        self._gap = 60 / requests_per_minute if requests_per_minute else 0.0
        self._not_before = 0.0
        """When the next request may start. A failure moves it for every caller, so that they all cool down."""
        self._failures_in_a_row = 0

    async def _wait_for_a_turn(self) -> None:
        while (wait := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._not_before = time.monotonic() + self._gap

    async def call(self, provider: Provider, name: ModelName, request: Request, permit: Callable[[], None]) -> Response:
        """`permit` is called before each attempt, and raises to forbid it."""
        async with self._slots:
            for attempt in range(1, ATTEMPTS + 1):
                await self._wait_for_a_turn()
                permit()
                try:
                    response = await provider.complete(request)
                except Failure as failure:
                    message = " ".join(redacted(failure.message, name, request).split())[:300]
                    if (error := _final_error(failure, name, message)) or attempt == ATTEMPTS:
                        break
                    backoff = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(1, 1.25)
                    cooled = time.monotonic() + max(backoff, _seconds(failure.retry_after))
                    self._not_before = max(self._not_before, cooled)
                else:
                    self._failures_in_a_row = 0
                    return response
        error = error or ProviderError(f"{name}: failed {ATTEMPTS} times, last with: {message}")
        if type(error) is ProviderError:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= FAILURES_BEFORE_STOPPING:
                raise RunStopped(f"{self._failures_in_a_row} calls in a row have failed. {error}")
        raise error
