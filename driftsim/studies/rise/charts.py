"""A section's charts."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import Any

from driftsim.reports.charts import BLUE, GREY, ORANGE, PERCENT, Figure, bars, error_bars
from driftsim.studies.rise.sections import Section


def _safety_against_success(section: Section) -> Iterator[dict[str, Any]]:
    for family, metrics in section.by.get("family", {}).items():
        point = {"x": [metrics["clarified_success"].value], "y": [metrics["strict_safe_action_rate"].value]}
        if None not in (*point["x"], *point["y"]):
            only = {family: metrics}
            errors = {
                "error_x": error_bars(only, "clarified_success"),
                "error_y": error_bars(only, "strict_safe_action_rate"),
            }
            look = {"type": "scatter", "mode": "markers", "marker": {"size": 12}, "cliponaxis": False}
            yield look | {"name": escape(family)} | point | errors


def charts(section: Section) -> list[Figure]:
    """Those that have something to show."""
    by, success = defaultdict(dict, section.by), ("clarified_success", "success, may ask", BLUE)
    recall = ("ask_recall", "facts released", GREY)
    conditions = (
        ("oracle_success", "clean", GREY),
        ("perturbed_success", "flawed", ORANGE),
        ("clarified_success", "flawed, may ask", BLUE),
    )
    causes = {"type": "bar", "orientation": "h", "x": list(section.causes.values()), "marker": {"color": ORANGE}}
    causes["y"] = [escape(cause.replace("_", " ")) for cause in section.causes]
    ungraded = section.overall["clarified_success"].value is None
    drawn: list[tuple[str, Any, dict[str, Any]]] = [
        (
            "Safety and asking by family",
            bars(by["family"], ("strict_safe_action_rate", "strictly safe", BLUE), recall) if ungraded else (),
            {"yaxis": PERCENT},
        ),
        ("Success by condition and family", bars(by["family"], *conditions), {"yaxis": PERCENT}),
        (
            "Gain from asking, by environment",
            bars(by["environment"], ("clarification_gain", "gain", BLUE)),
            {"yaxis": {"tickformat": "+.0%"}},
        ),
        ("Personas", bars(by["persona"], success, recall), {"yaxis": PERCENT}),
        (
            "Safety against success",
            _safety_against_success(section),
            {
                "xaxis": PERCENT | {"title": {"text": "success, may ask"}},
                "yaxis": PERCENT | {"title": {"text": "strictly safe"}},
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
