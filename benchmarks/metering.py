"""Models for benchmarks: cached, so that a measurement can be resumed, and counted whether cached or not."""

import atexit
from pathlib import Path

from driftsim.core.background import blocking
from driftsim.models.model import Model
from driftsim.models.pool import Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import RoleSettings


class MeteredPool(Pool):
    def __init__(self, cache: Path, concurrency: int = 1) -> None:
        super().__init__(Limits(concurrency=concurrency, timeout=3600))
        self.keep_records(cache, lambda call: None)
        self.log: list[dict] = []
        atexit.register(lambda: blocking(self.close()))

    async def call(self, role, name, settings, request, draw):
        response = await super().call(role, name, settings, request, draw)
        self.log.append({"role": role, "messages": request.messages, "schema": request.schema, "text": response.text})
        return response

    def model(self, role: str, name: str, **settings) -> Model:
        return Model(role, ModelName.parse(name), RoleSettings(**settings), Prompts(), self)

    def take_log(self) -> list[dict]:
        taken, self.log = self.log, []
        return taken
