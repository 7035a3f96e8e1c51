"""One endpoint's limits and retries, shared by every role that calls it."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from driftsim.core.errors import DriftsimError, ProviderError, RequestRefused, RunStopped
from driftsim.models.failures import another_way, delay_of, final_error
from driftsim.models.protocol import Failure, ModelName, Provider, Request, Response, redacted

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5
FAILURES_BEFORE_STOPPING = 10


class Endpoint:
    def __init__(self, concurrency: int, requests_per_minute: float | None) -> None:
        self._slots = asyncio.Semaphore(concurrency)
        self._gap = 60 / requests_per_minute if requests_per_minute else 0.0
        self._not_before = 0.0
        """When the next request may start. A failure moves it for every caller, so that they all cool down."""
        self._failures_in_a_row = 0
        self._ways: dict[ModelName, dict[str, Any]] = {}
        """For each model that has answered, the changes that its requests needed."""

    async def _wait_for_a_turn(self) -> None:
        while (wait := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._not_before = time.monotonic() + self._gap

    def _cool_down(self, failure: Failure, attempt: int) -> None:
        backoff = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(1, 1.25)
        self._not_before = max(self._not_before, time.monotonic() + max(backoff, delay_of(failure) or 0))

    def _counted(self, error: DriftsimError) -> DriftsimError:
        """An overflow or moderation is about one prompt, and tells nothing of the endpoint."""
        if type(error) in (ProviderError, RequestRefused):
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= FAILURES_BEFORE_STOPPING:
                return RunStopped(f"{self._failures_in_a_row} calls in a row have failed. {error}")
        return error

    async def call(self, provider: Provider, name: ModelName, request: Request, permit: Callable[[], None]) -> Response:
        """`permit` is called before each attempt, and raises to forbid it."""
        async with self._slots:
            way = {key: value for key, value in self._ways.get(name, {}).items() if getattr(request, key) is None}
            attempts = 0
            while True:
                await self._wait_for_a_turn()
                permit()
                try:
                    response = await provider.complete(sent := replace(request, **way))
                except Failure as failure:
                    if changes := another_way(failure, name, sent):
                        way |= changes
                        continue
                    said, attempts = " ".join(redacted(failure.message, name, request).split())[:300], attempts + 1
                    error = final_error(failure, name, said, has_answered=name in self._ways)
                    if error or attempts == ATTEMPTS:
                        gave_up = ProviderError(f"{name}: failed {ATTEMPTS} times, last with: {said}")
                        raise self._counted(error or gave_up) from None
                    self._cool_down(failure, attempts)
                else:
                    self._failures_in_a_row = 0
                    self._ways.setdefault(name, {}).update(way)
                    return response
