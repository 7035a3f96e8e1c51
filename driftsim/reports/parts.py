"""A report as it is shown: parts with findings, tables and charts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from pydantic_core import to_jsonable_python

from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError
from driftsim.core.statistics import Estimate, Metric, Metrics
from driftsim.reports.charts import Chart
from driftsim.reports.display import Table
from driftsim.reports.progress import Counts, Progress
from driftsim.reports.terms import Term
from driftsim.runs import folder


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
    charts: list[Chart]
    data: dict[str, Any] = field(default_factory=dict)
    """Its JSON, which has `agent` and `overall`."""
    groups: dict[str, Metrics] = field(default_factory=dict)
    """What a threshold can name, as GROUP.METRIC."""
    size: str = ""
    terms: Mapping[str, Term] = field(default_factory=dict)
    """A page explains each where it stands in a table."""
    about: str = ""
    """What the study is, with an example. A page says it once."""
    lead: str = ""
    html: str = ""
    """More for the page, before the charts and after the tables. Any text in either is escaped."""


class AnyReport(Protocol):
    @property
    def run(self) -> str: ...
    @property
    def counts(self) -> Counts: ...
    @property
    def finished(self) -> bool: ...
    @property
    def overall(self) -> Metrics: ...
    @property
    def parts(self) -> list[Part]: ...
    @property
    def metrics(self) -> Mapping[str, Metric]: ...

    def gated(self) -> Iterator[tuple[str, dict[str, Metrics]]]:
        """Each agent that a threshold applies to, with its groups. The whole is the group with no name."""

    def as_json(self) -> dict[str, Any]: ...


class Reporter(Protocol):
    """It is shown a run's episodes as they come."""

    def add(self, episodes: Iterable[Episode]) -> None: ...
    def report(self, agent: str | None = None) -> AnyReport: ...


def counts_line(report: AnyReport) -> str:
    counts = report.counts
    line = f"Episodes: {counts.planned:,} planned, {counts.scored:,} scored, {counts.errored:,} errored."
    if counts.agent_errors:
        line += f" The agent's own errors ({counts.agent_errors:,}) count as failures."
    if left_out := counts.errored - counts.agent_errors:
        line += f" Every figure leaves out the {left_out:,} that a server or the simulator broke off."
    if counts.json_actions:
        line += f" In {counts.json_actions:,}, the agent used JSON actions, since its server has no native tools."
    return line if report.finished else f"{line} The run is unfinished."


def check_agent(run: Path, agent: str | None, agents: Collection[str]) -> None:
    if agent is not None and agent not in agents:
        raise InputError(f"{run}: it has no episodes of '{agent}'. Its agents are: {', '.join(agents)}")


def agent_to_compare(run: Path, agent: str | None, agents: Collection[str]) -> str:
    """The one named, or else the run's only one."""
    if agent is not None and agent in agents:
        return agent
    if len(agents) != 1:
        raise InputError(f"{run}: choose one of its agents with --agent. It has: {', '.join(agents) or 'none'}")
    return next(iter(agents))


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

    def gated(self) -> Iterator[tuple[str, dict[str, Metrics]]]:
        return ((part.title, part.groups | {"": part.data["overall"]}) for part in self.parts)

    def as_json(self) -> dict[str, Any]:
        first, *others = [part.data for part in self.parts] or [{"overall": {}}]
        head = {"run": self.run, "study": self.study, "counts": self.counts, "finished": self.finished}
        return dict(to_jsonable_python(head | first | {"other_sections": others}))


@dataclass(frozen=True)
class PartsReporter:
    """For a study whose report is only its parts. It reads the episodes at the end."""

    parts_of: Callable[[Path, Iterable[Episode]], list[Part]]
    metrics: Mapping[str, Metric]
    run: Path

    def add(self, episodes: Iterable[Episode]) -> None:
        pass

    def report(self, agent: str | None = None) -> StudyReport:
        run, progress = self.run, Progress(self.run)
        parts = self.parts_of(run, progress.counted(folder.read_episodes(run)))
        check_agent(run, agent, dict.fromkeys(part.data["agent"] for part in parts))
        chosen = [part for part in parts if agent in (None, part.data["agent"])]
        name, study = run.resolve().name, folder.study_of(run)
        return StudyReport(name, study, progress.counts, progress.finished, self.metrics, chosen)
