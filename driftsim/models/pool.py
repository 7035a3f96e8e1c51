"""What the model calls of one run share: clients, limits, the cache, the budget and the bill."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol
from warnings import warn

from driftsim.core.episodes import PaidCall
from driftsim.core.errors import InputError, RunStopped
from driftsim.models.cache import Cache, first_key_of, key_of
from driftsim.models.endpoint import Endpoint
from driftsim.models.prices import cost_of, has_price
from driftsim.models.protocol import ModelName, Provider, Request, Response
from driftsim.models.settings import RoleSettings, cut_off_message

# Each SDK takes seconds to import, so it is imported only when a model needs it.
PROVIDERS = {
    "openai": "openai_provider.OpenAIProvider",
    "anthropic": "anthropic_provider.AnthropicProvider",
    "litellm": "litellm_provider.LiteLLMProvider",
}


@dataclass(frozen=True)
class Limits:
    concurrency: int = 8
    requests_per_minute: float | None = None
    timeout: float = 300.0
    max_calls: int | None = None
    max_cost: float | None = None


class Calls(Protocol):
    """A pool, or a worker's line to one."""

    async def call(
        self, role: str, name: ModelName, settings: RoleSettings, request: Request, draw: object, /
    ) -> Response: ...


class Pool:
    """Used only on the background loop."""

    def __init__(self, limits: Limits, *, stops_for_good: bool = True, notify: Callable[[str], None] = warn) -> None:
        self.cached_calls = 0
        self._notify, self._cut_off = notify, set[str]()
        self._limits, self._stops_for_good = limits, stops_for_good
        self._providers: dict[ModelName, Provider] = {}
        self._endpoints: dict[str, Endpoint] = {}
        self._under_way: dict[str, asyncio.Task[Response]] = {}
        self._cache_path: Path | None = None
        self._cache: Cache | None = None
        self._record: Callable[[PaidCall], None] = lambda call: None
        self._attempts, self._cost = 0, 0.0
        self._stopped: RunStopped | None = None

    def keep_records(self, cache: Path, record: Callable[[PaidCall], None]) -> None:
        self._cache_path, self._record = cache, record

    def check(self, name: ModelName, settings: RoleSettings) -> None:
        """Fail before any work is done if the model has no key, or no price for a budget to go by."""
        self._provider(name)
        if self._limits.max_cost is not None and not has_price(name, settings):
            raise InputError(
                f"a cost limit needs a price, and that of {name} is unknown. Give the roles' input_price and "
                "output_price, or limit the calls instead"
            )

    def _provider(self, name: ModelName) -> Provider:
        if name not in self._providers:
            module, _, factory = PROVIDERS[name.provider].partition(".")
            self._providers[name] = getattr(import_module(f"{__package__}.{module}"), factory)(
                name, self._limits.timeout
            )
        return self._providers[name]

    def raise_if_stopped(self) -> None:
        if self._stopped:
            raise self._stopped

    def _permit(self) -> None:
        limits = self._limits
        self.raise_if_stopped()
        if limits.max_calls is not None and self._attempts >= limits.max_calls:
            raise RunStopped(f"the limit of {limits.max_calls:,} model calls is reached")
        if limits.max_cost is not None and self._cost >= limits.max_cost:
            raise RunStopped(f"the cost limit of ${limits.max_cost:g} is reached, at ${self._cost:.4f}")
        self._attempts += 1

    async def _ask(self, role: str, name: ModelName, request: Request) -> Response:
        if name.endpoint not in self._endpoints:
            self._endpoints[name.endpoint] = Endpoint(self._limits.concurrency, self._limits.requests_per_minute)
        try:
            response = await self._endpoints[name.endpoint].call(self._provider(name), name, request, self._permit)
        except RunStopped as stop:
            self._stopped = self._stopped or (stop if self._stops_for_good else None)
            raise
        # An agent's is an error, which says this itself. Any other role goes on without the reply.
        if response.finish == "length" and role not in ("agent", "oracle", *self._cut_off):
            self._cut_off.add(role)
            self._notify(f"Some replies were not used. {cut_off_message(role, name, request.max_tokens)}.")
        return response

    async def _pay(self, key: str, role: str, name: ModelName, settings: RoleSettings, request: Request) -> Response:
        try:
            response = await self._ask(role, name, request)
        finally:
            self._under_way.pop(key, None)
        assert self._cache is not None
        if response.finish in ("stop", "refusal"):
            self._cache.put(key, response)
        cost = cost_of(response, name, settings)
        if cost is None and self._limits.max_cost is not None:
            self._stopped = RunStopped(f"{name} reports no token counts, so the cost limit cannot be kept")
        self._cost += cost or 0.0
        tokens = {"input_tokens": response.input_tokens, "output_tokens": response.output_tokens}
        cached = response.cache_read_tokens or None
        self._record(PaidCall(id=key, role=role, model=str(name), cost=cost, cached_tokens=cached, **tokens))
        return response

    async def call(
        self, role: str, name: ModelName, settings: RoleSettings, request: Request, draw: object
    ) -> Response:
        """Two calls with the same request and `draw` are one call. `draw` is what tells trials apart."""
        if self._cache_path is None:
            return await self._ask(role, name, request)
        key = key_of(name, request, draw)
        self._cache = self._cache or Cache(self._cache_path)
        cached = self._cache.get(key) or self._cache.get(first_key_of(name, request, draw))
        self.cached_calls += cached is not None or key in self._under_way
        if cached:
            return cached
        if key not in self._under_way:
            self._under_way[key] = asyncio.create_task(self._pay(key, role, name, settings, request))
        return await self._under_way[key]

    async def close(self) -> None:
        for provider in self._providers.values():
            await provider.close()
        if self._cache:
            self._cache.close()
