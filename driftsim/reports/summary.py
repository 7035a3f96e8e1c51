"""The counts of a run, worked out from its files alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftsim.runs import folder


@dataclass
class Tally:
    """The scored episodes of one agent with one persona."""

    episodes: int = 0
    successes: int = 0
    questions: int = 0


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
    path = summary.folder / folder.EPISODES
    # A later row with the same id replaces an errored one.
    errors: dict[str, str | None] = {}
    for _, row in folder.read_rows(path):
        errors.pop(row["id"], None)
        if row["status"] != "scored":
            errors[row["id"]] = row.get("error")
        if row["status"] not in ("scored", "agent_error"):
            continue
        summary.scored += row["status"] == "scored"
        tally = summary.by_persona[row["agent"], row["persona"]]
        tally.episodes += 1
        tally.successes += bool(row["success"])
        tally.questions += len({event["turn"] for event in row["events"] if event["kind"] == "asked"})
        summary.misunderstood += sum(event["kind"] == "misunderstood" for event in row["events"])
        if row["scripted"]:
            summary.scripted.add(row["agent"])
        if summary.sample_case and row["case_id"] == summary.sample_case["id"] and not summary.sample_episode:
            summary.sample_episode = row
    summary.errored, summary.first_error = len(errors), next(iter(errors.values()), None)
    summary.planned = max(summary.planned, summary.scored + summary.errored)


def summarise(path: Path, **known: int) -> Summary:
    """`known` are the counts that only the job that has just run can give."""
    summary = Summary(path)
    for name, count in known.items():
        setattr(summary, name, count)
    summary.tasks = sum(1 for _ in folder.read_rows(path / folder.TASKS))
    for _, case in folder.read_rows(path / folder.CASES):
        summary.cases += 1
        family, fault = (case["family"], case["fault"]) if len(case["faults"]) == 1 else ("composed", "two faults")
        summary.by_fault[family, fault, case["needs_clarification"]] += 1
        if summary.sample_case is None or _interest(case) > _interest(summary.sample_case):
            summary.sample_case = case
    for _, rejection in folder.read_rows(path / folder.REJECTED):
        summary.rejections[rejection["stage"], rejection["reason"].partition(":")[0]] += 1
    _count_episodes(summary)
    return summary
