"""A report as it is shown: parts with findings, tables and charts. The binding and act-or-ask reports are just that."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from driftsim.core.statistics import Estimate, Metric, Metrics
from driftsim.reports.display import Table
from driftsim.reports.progress import Counts


def figure(
    estimate: Estimate, *, is_a_share: bool, digits: int = 1, interval: bool = True, signed: bool = False
) -> str:
    """`digits` is for what is no share."""
    if estimate.value is None:
        return "undefined"
    scale, digits, unit = (100, 0, " points" if signed else "%") if is_a_share else (1, digits, "")
    value, low, high = (
        f"{round((x or 0) * scale, digits) + 0.0:{'+' * signed},.{digits}f}"
        for x in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}{unit}" + (f" ({low} to {high})" if interval and estimate.low is not None else "")


@dataclass(frozen=True)
class Part:
    title: str
    findings: list[str]
    note: str
    tables: list[Table]
    charts: list[dict[str, Any]]
    data: dict[str, Any] = field(default_factory=dict)
    """Its JSON, which has `agent` and `overall`."""
    groups: dict[str, Metrics] = field(default_factory=dict)
    """What a threshold can name, as GROUP.METRIC."""
    pairs: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class StudyReport:
    run: str
    study: str
    counts: Counts
    finished: bool
    metrics: Mapping[str, Metric]
    parts: list[Part]

    @property
    def overall(self) -> Metrics:
        """The first part's."""
        return dict(self.parts[0].data["overall"]) if self.parts else {}

    def as_json(self) -> dict[str, Any]:
        first, *others = [part.data for part in self.parts] or [{"overall": {}}]
        head = {"run": self.run, "study": self.study, "counts": self.counts, "finished": self.finished}
        return dict(to_jsonable_python(head | first | {"other_sections": others}))
