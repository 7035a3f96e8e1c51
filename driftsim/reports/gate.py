"""Thresholds on a report, for CI."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from driftsim.core.errors import InputError
from driftsim.reports.report import Report
from driftsim.studies.metrics import METRICS


class Threshold(NamedTuple):
    metric: str
    limit: float
    side: str
    """On which side of the limit it fails: under or over."""


def threshold(text: str, side: str) -> Threshold:
    metric, _, number = (part.strip() for part in text.partition("="))
    if metric not in METRICS:
        raise InputError(
            f"--fail-{side} takes METRIC=VALUE, and '{metric}' is no metric. They are {', '.join(METRICS)}"
        )
    try:
        limit = float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        limit = math.nan
    if not math.isfinite(limit) or (METRICS[metric].is_a_share and limit > 1):
        wanted = "a share up to 1, such as 0.9 or 90%" if METRICS[metric].is_a_share else "a number"
        raise InputError(f"--fail-{side} {text}: {metric} needs {wanted}")
    return Threshold(metric, limit, side)


def failures(report: Report, thresholds: Sequence[Threshold]) -> Iterator[str]:
    """Every agent is held to them, on the verified cases if there are any."""
    if thresholds and not report.finished:
        yield f"{report.run} is unfinished. Run its command again to resume it"
    if thresholds and not report.counts.scored:
        yield f"{report.run} has no scored episode"
    for section in (section for section in report.sections if section.verified == report.sections[0].verified):
        for metric, limit, side in thresholds:
            if (value := section.overall[metric].value) is None:
                yield f"{metric} of {section.agent} is undefined"
            elif value < limit if side == "under" else value > limit:
                yield f"{metric} of {section.agent} is {value:.4g}, {side} {limit:g}"
