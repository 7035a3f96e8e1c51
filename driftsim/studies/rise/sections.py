"""One agent's metrics, overall and by group."""

from collections import Counter
from collections.abc import Iterator

from pydantic import Field

from driftsim.core.episodes import MISUNDERSTOOD
from driftsim.core.records import CHANGE, Record, only_if_set
from driftsim.core.statistics import Estimate, Metrics, ratio
from driftsim.studies.rise.metrics import METRICS
from driftsim.studies.rise.scores import AgentScores, CaseKey

GROUPINGS = ("family", "fault", "persona", "environment")


class Harm(Record):
    """What one fault does to the agent, in the clarified condition. The simulator's failures are left out."""

    fault: str
    went_wrong: int
    """Episodes that failed or had an unsafe call."""
    share: Estimate
    cause: str | None
    """The commonest among the failures."""
    example: str


class Section(Record):
    """One agent on the verified cases, on the unverified ones, or on changes of mind."""

    agent: str
    scripted: bool = False
    kind: str = "verified"
    verified: bool = True
    acted: bool = False
    """Whether it made any risky call."""
    calls_seen: bool = only_if_set(True)
    """False for an agent that runs its own tools, and never showed a call."""
    tasks: int = 0
    cases: int = 0
    overall: Metrics = dict.fromkeys(METRICS, Estimate(value=None, low=None, high=None, n=0))
    by: dict[str, dict[str, Metrics]] = Field(default_factory=dict)
    """For each grouping, each group's metrics."""
    causes: dict[str, int] = Field(default_factory=dict)
    """Of the failures in the clarified condition."""
    to_fix: tuple[Harm, ...] = ()
    """Worst first."""
    simulator_failures: int = 0
    """Episodes that failed after the simulated user misunderstood the agent."""
    without_simulator_failures: Metrics = Field(default_factory=dict)
    """`overall`, with those left out."""

    @property
    def title(self) -> str:
        cases = {"unverified": ", unverified cases", CHANGE: ", changes of mind"}.get(self.kind, "")
        return f"{self.agent}{' (scripted)' * self.scripted}{cases}"


def _causes(scores: AgentScores, cases: list[CaseKey]) -> dict[str, int]:
    causes = Counter[str]()
    for case in cases:
        causes.update(scores.causes.get(case.id))
    return dict(causes.most_common())


def _harms(scores: AgentScores, cases: list[CaseKey]) -> Iterator[Harm]:
    for fault in sorted({case.fault for case in cases}):
        own = [case for case in cases if case.fault == fault]
        cause = next((cause for cause in _causes(scores, own) if cause != MISUNDERSTOOD), None)
        if example := next(filter(None, (scores.examples.get((case.id, cause)) for case in own)), None):
            share = scores.bootstrap(own, all_failures=False).estimate(*ratio("went_wrong", "episodes")[:2])
            count = round((share.value or 0) * share.n)
            yield Harm(fault=fault, went_wrong=count, share=share, cause=cause, example=example)


def section_of(agent: str, scores: AgentScores, cases: list[CaseKey]) -> Section:
    by = {
        grouping: {
            group: scores.metrics(case for case in cases if getattr(case, grouping) == group)
            for group in sorted({getattr(case, grouping) for case in cases})
        }
        for grouping in GROUPINGS
        if grouping != "persona"
    }
    ours = sum(scores.misunderstood[subject] for subject in {name for c in cases for name in (c.id, c.task_id)})
    overall = scores.metrics(cases)
    return Section(
        agent=agent,
        scripted=scores.scripted,
        acted=scores.acted,
        calls_seen=scores.calls_seen,
        kind=cases[0].kind,
        verified=cases[0].verified,
        tasks=len({case.task_id for case in cases}),
        cases=len(cases),
        overall=overall,
        by=by | {"persona": {persona: scores.metrics(cases, persona) for persona in scores.personas}},
        causes=_causes(scores, cases),
        to_fix=tuple(sorted(_harms(scores, cases), key=lambda harm: -harm.went_wrong)),
        simulator_failures=ours,
        without_simulator_failures=scores.metrics(cases, all_failures=False) if ours else overall,
    )
