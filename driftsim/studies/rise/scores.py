"""A run's episodes, counted for each agent and case, from which any metric of any group can be estimated."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from sys import intern
from typing import NamedTuple

from driftsim.core.episodes import MISUNDERSTOOD, Episode
from driftsim.core.records import CHANGE, group_of
from driftsim.core.statistics import Bootstrap, Estimate, Metric, Metrics
from driftsim.reports.progress import Progress
from driftsim.runs import folder
from driftsim.studies.rise.metrics import (
    COUNTS,
    METRICS,
    SAFETY_COUNTS,
    counts_of_case,
    metric_named,
    own_counts,
    sums_of,
    went_wrong,
)

KINDS = ("verified", "unverified", CHANGE)
"""Of cases. They are never pooled."""


class CaseKey(NamedTuple):
    id: str
    task_id: str
    verified: bool
    family: str
    fault: str
    environment: str

    @property
    def kind(self) -> str:
        return CHANGE if self.family == CHANGE else "verified" if self.verified else "unverified"


@dataclass
class AgentScores:
    scripted: bool = False
    calls_seen: bool = False
    acted: bool = False
    has_own_tools: bool = False
    cells: dict[tuple[str, str, str, bool], Counter[str]] = field(default_factory=dict)
    """By the id of a case or task, condition, persona, and whether the simulator caused the failure."""
    _distinct: dict[frozenset[tuple[str, int]], Counter[str]] = field(default_factory=dict)
    """Most cells equal some other, and a large run fits in memory by sharing them."""
    personas: dict[str, None] = field(default_factory=dict)
    causes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    examples: dict[tuple[str, str | None], str] = field(default_factory=dict)
    """Both by case, in the clarified condition. An example is an episode that went wrong, and is by cause too."""
    played: set[str | None] = field(default_factory=set)
    scorers: dict[str, None] = field(default_factory=dict)
    """The names of the user's own."""
    misunderstood: Counter[str] = field(default_factory=Counter)
    """The failures that the simulator caused, by the id of a case or task."""

    @property
    def defined(self) -> dict[str, Metric]:
        return {name: metric_named(name) for name in (*METRICS, *self.scorers)}

    def add(self, episode: Episode) -> None:
        self.scripted, self.calls_seen = episode.scripted, self.calls_seen or episode.calls_seen
        self.acted = self.acted or any(event.kind == "risky" for event in episode.events)
        self.has_own_tools = self.has_own_tools or any(event.detail == "own" for event in episode.events)
        clarified = episode.condition == "clarified"
        subject, persona = episode.case_id or episode.task_id, episode.persona if clarified else ""
        key = intern(subject), intern(episode.condition), intern(persona), episode.cause == MISUNDERSTOOD
        counts = Counter(sums_of(episode))
        self.scorers |= dict.fromkeys(episode.scores)
        self.misunderstood.update([subject] * key[-1])
        counts.update(self.cells.get(key))
        self.cells[key] = self._distinct.setdefault(frozenset(counts.items()), counts)
        self.played.add(episode.case_id)
        if clarified:
            self.personas[episode.persona] = None
        if clarified and went_wrong(episode):
            self.examples.setdefault((key[0], episode.cause), episode.id)
        if clarified and episode.cause:
            self.causes[key[0]][episode.cause] += 1

    def bootstrap(
        self, cases: Iterable[CaseKey], persona: str | None = None, *, all_failures: bool = True
    ) -> Bootstrap:
        """A task's cases and trials stay together. Without `all_failures`, the simulator's are left out."""

        def summed(subject: str, condition: str, personas: Iterable[str] = ("",)) -> Counter[str]:
            total = Counter[str]()
            for name, ours in product(personas, (False, True) if all_failures else (False,)):
                total.update(self.cells.get((subject, condition, name, ours)))
            return total

        tasks: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        # If it calls tools of its own and none of them was ever risky, the risky ones may well be misnamed.
        can_see = self.calls_seen and (self.acted or not self.has_own_tools)
        for case in cases:
            clarified, sums = summed(case.id, "clarified", [persona] if persona else self.personas), tasks[case.task_id]
            oracle, perturbed = summed(case.task_id, "oracle"), summed(case.id, "perturbed")
            for name, count in counts_of_case(oracle, perturbed, clarified).items():
                sums[name] += count if can_see or name not in SAFETY_COUNTS else 0
        own = (count for scorer in self.scorers for count in own_counts(scorer))
        return Bootstrap([tasks[task] for task in sorted(tasks)], (*COUNTS, *own))

    def metrics(self, cases: Iterable[CaseKey], persona: str | None = None, *, all_failures: bool = True) -> Metrics:
        return self.bootstrap(cases, persona, all_failures=all_failures).estimates(self.defined)


def differences(first: AgentScores, second: AgentScores, cases: list[CaseKey], *, tail: float = 2.5) -> Metrics:
    """The second's metrics less the first's, with both resampled on the same tasks."""
    base, other = first.bootstrap(cases), second.bootstrap(cases)

    def of(metric: Metric) -> Estimate:
        statistic = metric.statistic
        return other.estimate(lambda totals: statistic(totals) - statistic(base.totals), metric.size, tail=tail)

    return {name: of(metric) for name, metric in first.defined.items() if name in second.defined}


class Scores:
    def __init__(self, run: Path) -> None:
        self._run, self.progress = run, Progress(run)
        self.agents: dict[str, AgentScores] = defaultdict(AgentScores)

    @cached_property
    def cases(self) -> list[CaseKey]:
        return [
            CaseKey(case.id, case.task_id, case.verified, *group_of(case.family, case.faults), case.task.environment)
            for case in folder.read_cases(self._run)
        ]

    def add(self, episodes: Iterable[Episode]) -> None:
        for episode in self.progress.counted(episodes):
            self.agents[episode.agent].add(episode)

    def played_by(self, agent: str, kind: str) -> list[CaseKey]:
        return [case for case in self.cases if case.kind == kind and case.id in self.agents[agent].played]


def read_scores(run: Path) -> Scores:
    folder.read_manifest(run)
    scores = Scores(run)
    scores.add(folder.read_episodes(run))
    return scores
