"""All that is counted while a job runs, for the terminal and for its summary."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import RunStopped
from driftsim.core.records import group_of
from driftsim.reports.parts import AnyReport
from driftsim.reports.summary import Summary, Usage
from driftsim.runs import folder


@dataclass
class Tally:
    """The scored episodes of one agent with one persona."""

    episodes: int = 0
    graded: int = 0
    """Those whose task has a solution to grade them by."""
    successes: int = 0
    questions: int = 0


def _interest(case: dict[str, Any]) -> tuple[bool, bool]:
    """A case that is short to read and shows asking at work makes the best sample."""
    return case["needs_clarification"], case["fault"] == "factual_error" and len(case["faults"]) == 1


def _sum(first: Any, second: Any) -> Any:
    return None if first is None or second is None else first + second


@dataclass
class Tallies:
    folder: Path

    # What the job itself notes.
    notices: list[str] = field(default_factory=list)
    duplicates: int = 0
    """Rows of the task file that repeated another, and were merged with it."""
    planned: int = 0
    reused_tasks: int = 0
    reused_episodes: int = 0
    cut_off: int = 0
    unfinished_tasks: int = 0
    cached_calls: int = 0
    first_error: str | None = None
    stopped: RunStopped | None = None
    report: AnyReport | None = None

    # What the files tell.
    tasks: int = 0
    cases: int = 0
    unverified_cases: int = 0
    unchecked: set[str] = field(default_factory=set)
    """The verifier's checks that could not run on those."""
    by_fault: Counter[tuple[str, str, bool]] = field(default_factory=Counter)
    """Cases by family, fault and whether they need clarification."""
    rejections: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By stage and kind of reason."""
    scored: int = 0
    errored: int = 0
    graded_by: Counter[str | None] = field(default_factory=Counter)
    with_unchecked_assertions: int = 0
    by_persona: dict[tuple[str, str], Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By agent and persona."""
    scripted: set[str] = field(default_factory=set)
    misunderstood: int = 0
    heard_by: Counter[str | None] = field(default_factory=Counter)
    """The turns that were for a model to hear, by who heard them."""
    worded_by: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Openings and turns, by who worded them."""
    usage: dict[str, Usage] = field(default_factory=dict)
    sample_case: dict[str, Any] | None = None
    sample_episode: Episode | None = None

    def __post_init__(self) -> None:
        self._given, self.folder = self.folder, self.folder.absolute()  # An agent may change the working folder.

    def count_cases(self) -> None:
        self.tasks = sum(1 for _ in folder.read_rows(self.folder / folder.TASKS))
        for _, case in folder.read_rows(self.folder / folder.CASES):
            self.cases += 1
            self.unverified_cases += not case["verified"]
            self.unchecked.update(case["unchecked"])
            self.worded_by["openings", case["worded_by"]] += 1
            family, fault = group_of(case["family"], case["faults"])
            self.by_fault[family, fault, case["needs_clarification"]] += 1
            if self.sample_case is None or _interest(case) > _interest(self.sample_case):
                self.sample_case = case
        for _, rejection in folder.read_rows(self.folder / folder.REJECTED):
            self.rejections[rejection["stage"], rejection["reason"].partition(":")[0]] += 1

    def count_episode(self, episode: Episode) -> None:
        self.scored += episode.status == "scored"
        self.errored += episode.status != "scored"
        self.planned = max(self.planned, self.scored + self.errored)
        self.first_error = self.first_error or episode.error
        if episode.status in RETRIED:
            return
        self.graded_by[episode.graded_by] += episode.status == "scored"
        self.with_unchecked_assertions += bool(episode.unchecked)
        tally, events = self.by_persona[episode.agent, episode.persona], episode.events
        tally.episodes += 1
        tally.graded += episode.success is not None
        tally.successes += bool(episode.success)
        tally.questions += len({event.turn for event in events if event.kind == "asked"})
        self.worded_by.update(("turns", str(event.detail)) for event in events if event.kind == "spoke")
        self.heard_by.update(event.detail for event in events if event.kind == "heard")
        self.misunderstood += sum(event.kind == "misunderstood" for event in events)
        if episode.scripted:
            self.scripted.add(episode.agent)
        if self.sample_case and episode.case_id == self.sample_case["id"]:
            self.sample_episode = self.sample_episode or episode

    def count_calls(self) -> None:
        for _, call in folder.read_rows(self.folder / folder.CALLS):
            so_far = self.usage.get(call["role"], Usage(0, 0, 0, 0.0))
            read, written, cost = (_sum(getattr(so_far, n), call[n]) for n in ("input_tokens", "output_tokens", "cost"))
            cached = so_far.cached_tokens + call.get("cached_tokens", 0)
            self.usage[call["role"]] = Usage(so_far.calls + 1, read, written, cost, cached)

    def summary(self) -> Summary:
        """Raises what stopped the job, if anything did."""
        if self.stopped:
            raise self.stopped
        found = {one.name: getattr(self, one.name) for one in fields(Summary)}
        found["folder"] = self._given if self._given.absolute() == self.folder else self.folder
        return Summary(**found)
