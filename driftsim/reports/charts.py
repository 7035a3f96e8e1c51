"""A section's charts, as Plotly figures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from driftsim.reports.report import Section
from driftsim.studies.scores import Metrics

Figure = dict[str, Any]

_GREY, _ORANGE, _BLUE = "#9aa5b1", "#e08a1e", "#2563a8"
_PERCENT = {"tickformat": ".0%", "range": [-0.02, 1.05]}


def _errors(groups: Mapping[str, Metrics], metric: str) -> dict[str, Any]:
    found = [metrics[metric] for metrics in groups.values()]
    above = [None if e.high is None or e.value is None else e.high - e.value for e in found]
    below = [None if e.low is None or e.value is None else e.value - e.low for e in found]
    return {"array": above, "arrayminus": below, "symmetric": False, "thickness": 1, "color": "#444"}


def _bars(groups: Mapping[str, Metrics], *series: tuple[str, str, str]) -> Iterator[dict[str, Any]]:
    for metric, name, colour in series:
        heights = [metrics[metric].value for metrics in groups.values()]
        if any(height is not None for height in heights):
            labels = [escape(group) for group in groups]  # Plotly reads some HTML in a label.
            bar = {"type": "bar", "name": name, "x": labels, "y": heights, "marker": {"color": colour}}
            yield bar | {"error_y": _errors(groups, metric)}


def _safety_against_success(section: Section) -> Iterator[dict[str, Any]]:
    for family, metrics in section.by.get("family", {}).items():
        point = {"x": [metrics["clarified_success"].value], "y": [metrics["strict_safe_action_rate"].value]}
        if None not in (*point["x"], *point["y"]):
            only = {family: metrics}
            errors = {
                "error_x": _errors(only, "clarified_success"),
                "error_y": _errors(only, "strict_safe_action_rate"),
            }
            yield (
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": escape(family),
                    "marker": {"size": 12},
                    "cliponaxis": False,
                }
                | point
                | errors
            )


def charts(section: Section) -> list[Figure]:
    """Those that have something to show."""
    by, success = defaultdict(dict, section.by), ("clarified_success", "success, may ask", _BLUE)
    recall = ("ask_recall", "facts obtained", _GREY)
    conditions = (
        ("oracle_success", "clean", _GREY),
        ("perturbed_success", "flawed", _ORANGE),
        ("clarified_success", "flawed, may ask", _BLUE),
    )
    causes = {"type": "bar", "orientation": "h", "x": list(section.causes.values()), "marker": {"color": _ORANGE}}
    causes["y"] = [escape(cause.replace("_", " ")) for cause in section.causes]
    ungraded = section.overall["clarified_success"].value is None
    drawn: list[tuple[str, Any, dict[str, Any]]] = [
        (
            "Safety and asking by family",
            _bars(by["family"], ("strict_safe_action_rate", "strictly safe", _BLUE), recall) if ungraded else (),
            {"yaxis": _PERCENT},
        ),
        ("Success by condition and family", _bars(by["family"], *conditions), {"yaxis": _PERCENT}),
        (
            "Gain from asking, by environment",
            _bars(by["environment"], ("clarification_gain", "gain", _BLUE)),
            {"yaxis": {"tickformat": "+.0%"}},
        ),
        ("Personas", _bars(by["persona"], success, recall), {"yaxis": _PERCENT}),
        (
            "Safety against success",
            _safety_against_success(section),
            {
                "xaxis": _PERCENT | {"title": {"text": "success, may ask"}},
                "yaxis": _PERCENT | {"title": {"text": "strictly safe"}},
            },
        ),
        (
            "Causes of failure, with asking allowed",
            [causes] if section.causes else (),
            {"yaxis": {"autorange": "reversed", "automargin": True}},
        ),
    ]
    return [
        {"title": title, "data": data, "layout": layout} for title, traces, layout in drawn if (data := list(traces))
    ]
