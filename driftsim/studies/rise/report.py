"""A run's metrics, overall and by group, worked out from its files alone."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pydantic import Field

from driftsim.core.errors import InputError
from driftsim.core.records import Record
from driftsim.core.statistics import Estimate, Metrics
from driftsim.reports.progress import Counts
from driftsim.runs import folder
from driftsim.studies.rise.metrics import METRICS
from driftsim.studies.rise.scores import AgentScores, CaseKey, Scores

GROUPINGS = ("family", "fault", "persona", "environment")


class Section(Record):
    """One agent on the verified cases, or on the unverified ones. They are never pooled."""

    agent: str
    scripted: bool = False
    verified: bool = True
    acted: bool = False
    """Whether it made any risky call."""
    tasks: int = 0
    cases: int = 0
    overall: Metrics = dict.fromkeys(METRICS, Estimate(value=None, low=None, high=None, n=0))
    by: dict[str, dict[str, Metrics]] = Field(default_factory=dict)
    """For each grouping, each group's metrics."""
    causes: dict[str, int] = Field(default_factory=dict)
    """Of the failures with asking allowed."""
    simulator_failures: int = 0
    """Episodes that failed after the simulated user misunderstood the agent."""
    without_simulator_failures: Metrics = Field(default_factory=dict)
    """`overall`, with those left out."""

    @property
    def title(self) -> str:
        return f"{self.agent}{' (scripted)' * self.scripted}{'' if self.verified else ', unverified cases'}"


class Report(Record):
    run: str
    study: str
    counts: Counts
    finished: bool
    sections: tuple[Section, ...]

    @property
    def overall(self) -> Metrics:
        """The first agent's, on the verified cases if there are any."""
        return self.sections[0].overall

    def as_json(self) -> dict[str, Any]:
        whole = self.model_dump(mode="json")
        first, *others = whole.pop("sections")
        return {**whole, **first, "other_sections": others}


def _section(agent: str, scores: AgentScores, cases: list[CaseKey]) -> Section:
    by = {
        grouping: {
            group: scores.metrics(case for case in cases if getattr(case, grouping) == group)
            for group in sorted({getattr(case, grouping) for case in cases})
        }
        for grouping in GROUPINGS
        if grouping != "persona"
    }
    causes = Counter[str]()
    for case in cases:
        causes.update(scores.causes.get(case.id))
    ours = sum(scores.misunderstood[subject] for subject in {name for c in cases for name in (c.id, c.task_id)})
    overall = scores.metrics(cases)
    return Section(
        agent=agent,
        scripted=scores.scripted,
        acted=scores.acted,
        verified=cases[0].verified,
        tasks=len({case.task_id for case in cases}),
        cases=len(cases),
        overall=overall,
        by=by | {"persona": {persona: scores.metrics(cases, persona) for persona in scores.personas}},
        causes=dict(causes.most_common()),
        simulator_failures=ours,
        without_simulator_failures=scores.metrics(cases, all_failures=False) if ours else overall,
    )


def check_agent(run: Path, agent: str | None, agents: Collection[str]) -> None:
    if agent is not None and agent not in agents:
        raise InputError(f"{run}: it has no episodes of '{agent}'. Its agents are: {', '.join(agents)}")


def report_on(
    run: Path, scores: Scores, *, agent: str | None = None, only: Collection[CaseKey] | None = None
) -> Report:
    check_agent(run, agent, scores.agents)
    sections = [
        _section(name, scores.agents[name], cases)
        for verified in (True, False)
        for name in ([agent] if agent else scores.agents)
        if (cases := [case for case in scores.played_by(name, verified=verified) if only is None or case in only])
    ]
    return Report(
        run=run.resolve().name,
        study=folder.study_of(run),
        counts=scores.progress.counts,
        finished=scores.progress.finished,
        sections=tuple(sections or [Section(agent="no agent")]),
    )
