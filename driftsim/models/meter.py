"""Counting what one dialogue's model calls use, for a harness that keeps its own accounts."""

from dataclasses import replace

from driftsim.models.model import Model
from driftsim.models.prices import cost_of
from driftsim.models.protocol import Response

Used = tuple[int, int, float]
"""Tokens read and written, and US dollars. What a provider does not report counts as nothing."""


class Meter:
    def __init__(self) -> None:
        self._used: list[Used] = []

    def on(self, model: Model) -> Model:
        def note(response: Response) -> None:
            cost = cost_of(response, model.name, model.settings)
            self._used.append((response.input_tokens or 0, response.output_tokens or 0, cost or 0.0))

        return replace(model, on_response=note)

    def take(self) -> Used:
        """What has been used since it was last taken."""
        read, written, cost = map(sum, zip((0, 0, 0.0), *self._used, strict=True))
        self._used.clear()
        return int(read), int(written), cost
