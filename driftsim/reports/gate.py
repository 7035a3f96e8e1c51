"""Thresholds on a report, for CI."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from driftsim.core.errors import InputError
from driftsim.core.statistics import Metric, Metrics
from driftsim.reports.parts import StudyReport
from driftsim.studies.rise.metrics import metric_named
from driftsim.studies.rise.report import Report


class Threshold(NamedTuple):
    group: str
    """Such as a family or a defence. Empty for the whole."""
    metric: str
    limit: float
    side: str
    """On which side of the limit it fails: under or over."""


def threshold(text: str, side: str, metrics: Mapping[str, Metric]) -> Threshold:
    name, _, number = (part.strip() for part in text.partition("="))
    group, _, metric = name.rpartition(".")
    if metric not in metrics:
        raise InputError(
            f"--fail-{side} takes METRIC=VALUE, and '{metric}' is no metric. They are {', '.join(metrics)}"
        )
    try:
        limit = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        limit = math.nan
    if not math.isfinite(limit) or (metrics[metric].is_a_share and limit > 1):
        wanted = "a share up to 1, such as 0.9 or 90%" if metrics[metric].is_a_share else "a number"
        raise InputError(f"--fail-{side} {text}: {metric} needs {wanted}")
    return Threshold(group, metric, limit, side)


def _held(report: Report | StudyReport) -> Iterator[tuple[str, dict[str, Metrics]]]:
    """Every agent, on the verified cases if there are any, with its groups. The whole is the group with no name."""
    if isinstance(report, StudyReport):
        yield from ((part.title, part.groups | {"": part.data["overall"]}) for part in report.parts)
        return
    for section in (section for section in report.sections if section.verified == report.sections[0].verified):
        groups = {name: metrics for by in section.by.values() for name, metrics in by.items()}
        whole = {"": section.overall, "without_simulator_failures": section.without_simulator_failures}
        yield section.agent, groups | whole


def failures(report: Report | StudyReport, under: Sequence[str], over: Sequence[str]) -> Iterator[str]:
    if isinstance(report, StudyReport):
        metrics = report.metrics
    else:
        metrics = {name: metric_named(name) for section in report.sections for name in section.overall}
    thresholds = [
        threshold(text, side, metrics) for side, texts in (("under", under), ("over", over)) for text in texts
    ]
    if thresholds and not report.finished:
        yield f"{report.run} is unfinished. Run its command again to resume it"
    if thresholds and not report.counts.scored:
        yield f"{report.run} has no scored episode"
    for (agent, groups), (group, metric, limit, side) in product(_held(report), thresholds):
        name = f"{group}.{metric}" if group else metric
        if metric not in groups.get(group, ()) or (value := groups[group][metric].value) is None:
            yield f"{name} of {agent} is undefined"
        elif value < limit if side == "under" else value > limit:
            yield f"{name} of {agent} is {value:.4g}, {side} {limit:g}"
