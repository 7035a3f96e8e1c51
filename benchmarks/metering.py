"""Models for benchmarks: cached, so that a measurement can be resumed, and counted whether cached or not."""

from pathlib import Path

from driftsim.models.model import Model
from driftsim.models.pool import Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import RoleSettings


class MeteredPool(Pool):
    def __init__(self, cache: Path) -> None:
        super().__init__(Limits(concurrency=1, timeout=900))
        self.keep_records(cache, lambda call: None)
        self.log: list[dict] = []

    async def call(self, role, name, settings, request, draw):
        response = await super().call(role, name, settings, request, draw)
        characters = sum(len(message["content"]) for message in request.messages)
        self.log.append({"role": role, "characters": characters, "text": response.text})
        return response

    def model(self, role: str, name: str, **settings) -> Model:
        return Model(role, ModelName.parse(name), RoleSettings(**settings), Prompts(), self)

    def take_log(self) -> list[dict]:
        taken, self.log = self.log, []
        return taken
