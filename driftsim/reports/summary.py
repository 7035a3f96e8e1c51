"""The counts of a run, worked out from its files alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftsim.core.episodes import RETRIED
from driftsim.core.errors import RunStopped
from driftsim.core.records import group_of
from driftsim.reports.parts import StudyReport
from driftsim.reports.report import Report
from driftsim.runs import folder


@dataclass
class Tally:
    """The scored episodes of one agent with one persona."""

    episodes: int = 0
    graded: int = 0
    """Those whose task has a solution to grade them by."""
    successes: int = 0
    questions: int = 0


@dataclass
class Usage:
    """The paid calls of one role, over the whole run."""

    calls: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cost: float | None = 0.0
    """In US dollars. Like the token counts, it is None as soon as one call's is unknown."""


@dataclass
class Summary:
    """What a job left in its run folder."""

    folder: Path
    tasks: int = 0
    cases: int = 0
    planned: int = 0
    scored: int = 0
    errored: int = 0
    duplicates: int = 0
    """Rows of the task file that repeated another, and were merged with it."""
    reused_tasks: int = 0
    reused_episodes: int = 0
    cut_off: int = 0
    """Episodes that were not run again, because a tool of the user's own may already have been called."""
    unfinished_tasks: int = 0
    """Tasks on which a model call failed. The same job again tries them."""
    unverified_cases: int = 0
    unchecked: set[str] = field(default_factory=set, repr=False)
    """The verifier's checks that could not run on those."""
    graded_by: Counter[str | None] = field(default_factory=Counter)
    """Scored episodes, by what graded them."""
    cached_calls: int = 0
    usage: dict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))
    """By role."""
    worded_by: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Openings and turns, by who worded them."""
    notices: list[str] = field(default_factory=list)
    report: Report | StudyReport | None = field(default=None, repr=False)
    """The metrics, if the job held dialogues."""
    stopped: RunStopped | None = field(default=None, repr=False)
    by_fault: Counter[tuple[str, str, bool]] = field(default_factory=Counter, repr=False)
    """Cases by family, fault and whether they need clarification."""
    by_persona: dict[tuple[str, str], Tally] = field(default_factory=lambda: defaultdict(Tally), repr=False)
    """By agent and persona."""
    scripted: set[str] = field(default_factory=set, repr=False)
    rejections: Counter[tuple[str, str]] = field(default_factory=Counter, repr=False)
    """By stage and kind of reason."""
    first_error: str | None = field(default=None, repr=False)
    misunderstood: int = field(default=0, repr=False)
    sample_case: dict[str, Any] | None = field(default=None, repr=False)
    sample_episode: dict[str, Any] | None = field(default=None, repr=False)


def _interest(case: dict[str, Any]) -> tuple[bool, bool]:
    """A case that is short to read and shows asking at work makes the best sample."""
    return case["needs_clarification"], case["fault"] == "factual_error" and len(case["faults"]) == 1


def _count_episodes(summary: Summary) -> None:
    first_error = None
    for episode in folder.read_episodes(summary.folder):
        summary.scored += episode.status == "scored"
        summary.errored += episode.status != "scored"
        first_error = first_error or episode.error
        if episode.status in RETRIED:
            continue
        summary.graded_by[episode.graded_by] += episode.status == "scored"
        tally, events = summary.by_persona[episode.agent, episode.persona], episode.events
        tally.episodes += 1
        tally.graded += episode.success is not None
        tally.successes += bool(episode.success)
        tally.questions += len({event.turn for event in events if event.kind == "asked"})
        summary.worded_by.update(("turns", str(event.detail)) for event in events if event.kind == "spoke")
        summary.misunderstood += sum(event.kind == "misunderstood" for event in events)
        if episode.scripted:
            summary.scripted.add(episode.agent)
        if summary.sample_case and episode.case_id == summary.sample_case["id"] and not summary.sample_episode:
            summary.sample_episode = episode.model_dump()
    summary.first_error = summary.first_error or first_error
    summary.planned = max(summary.planned, summary.scored + summary.errored)


def _count_calls(summary: Summary) -> None:
    for _, call in folder.read_rows(summary.folder / folder.CALLS):
        usage = summary.usage[call["role"]]
        usage.calls += 1
        for name in ("input_tokens", "output_tokens", "cost"):
            so_far = getattr(usage, name)
            setattr(usage, name, None if so_far is None or call[name] is None else so_far + call[name])


def add_counts(summary: Summary) -> Summary:
    """Fill in all that the files can tell. The job that has just run has filled in the rest."""
    path = summary.folder
    summary.tasks = sum(1 for _ in folder.read_rows(path / folder.TASKS))
    for _, case in folder.read_rows(path / folder.CASES):
        summary.cases += 1
        summary.unverified_cases += not case["verified"]
        summary.unchecked.update(case["unchecked"])
        summary.worded_by["openings", case["worded_by"]] += 1
        family, fault = group_of(case["family"], case["faults"])
        summary.by_fault[family, fault, case["needs_clarification"]] += 1
        if summary.sample_case is None or _interest(case) > _interest(summary.sample_case):
            summary.sample_case = case
    for _, rejection in folder.read_rows(path / folder.REJECTED):
        summary.rejections[rejection["stage"], rejection["reason"].partition(":")[0]] += 1
    _count_episodes(summary)
    _count_calls(summary)
    return summary
