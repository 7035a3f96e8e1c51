"""Thresholds on a report, for CI."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from driftsim.core.errors import InputError
from driftsim.core.statistics import Metric
from driftsim.reports.parts import AnyReport


class Check(NamedTuple):
    name: str
    finding: str
    """It goes on from the name: "is 0.8, under 0.9"."""
    passed: bool


class Threshold(NamedTuple):
    group: str
    """Such as a family of faults. Empty for the whole."""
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


def is_complete(report: AnyReport) -> Iterator[Check]:
    """No other check means much unless this one passes."""
    if not report.finished:
        yield Check(
            report.run, "is unfinished. Mend any errors that it showed, and run its command again", passed=False
        )
    if not report.counts.scored:
        yield Check(report.run, "has no scored episode", passed=False)


def against_thresholds(report: AnyReport, under: Sequence[str], over: Sequence[str]) -> Iterator[Check]:
    thresholds = [
        threshold(text, side, report.metrics) for side, texts in (("under", under), ("over", over)) for text in texts
    ]
    for (agent, groups), (group, metric, limit, side) in product(report.gated(), thresholds):
        name = f"{group}.{metric} of {agent}" if group else f"{metric} of {agent}"
        if metric not in groups.get(group, ()) or (value := groups[group][metric].value) is None:
            yield Check(name, "is undefined", passed=False)
        else:
            fails = value < limit if side == "under" else value > limit
            yield Check(name, f"is {value:.4g}, {'' if fails else 'not '}{side} {limit:g}", passed=not fails)
