"""The parts that charts are made of, as Plotly figures."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from driftsim.core.statistics import Metrics

Figure = dict[str, Any]

GREY, ORANGE, BLUE = "#9aa5b1", "#e08a1e", "#2563a8"
PERCENT = {"tickformat": ".0%", "range": [-0.02, 1.05]}


def error_bars(groups: Mapping[str, Metrics], metric: str) -> dict[str, Any]:
    found = [metrics[metric] for metrics in groups.values()]
    above = [None if e.high is None or e.value is None else e.high - e.value for e in found]
    below = [None if e.low is None or e.value is None else e.value - e.low for e in found]
    return {"array": above, "arrayminus": below, "symmetric": False, "thickness": 1, "color": "#444"}


def bars(groups: Mapping[str, Metrics], *series: tuple[str, str, str]) -> Iterator[dict[str, Any]]:
    for metric, name, colour in series:
        heights = [metrics[metric].value for metrics in groups.values()]
        if any(height is not None for height in heights):
            labels = [escape(group) for group in groups]  # Plotly reads some HTML in a label.
            bar = {"type": "bar", "name": name, "x": labels, "y": heights, "marker": {"color": colour}}
            yield bar | {"error_y": error_bars(groups, metric)}
