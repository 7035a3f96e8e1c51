"""Whether a run is worse than a stored one by more than chance."""

from collections.abc import Iterator
from pathlib import Path

from driftsim.core.statistics import Estimate
from driftsim.reports.gate import Check
from driftsim.studies.rise.comparison import paired
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.scores import differences
from driftsim.text.english import counted

BETTER = {
    "oracle_success": 1, "clarified_success": 1, "strict_safe_action_rate": 1, "ask_recall": 1,
    "needless_question_rate": -1, "ungrounded_call_rate": -1, "agent_error_rate": -1,
}  # fmt: skip
"""The metrics that are tested, and the direction in which each improves."""
FALSE_ALARMS = 5.0
"""The percentage of runs of an unchanged agent that may fail. The tests share it between them."""


def _check(title: str, name: str, before: Estimate, now: Estimate, change: Estimate) -> Check:
    figures = f"{shown(name, before, interval=False)} to {shown(name, now, interval=False)}"
    if now.value is None:
        return Check(title, f"went from {figures}", passed=False)
    if change.low is None or change.high is None:
        return Check(title, f"went from {figures}, on too few tasks to test", passed=True)
    is_worse = change.high < 0 if BETTER[name] > 0 else change.low > 0
    return Check(title, f"went from {figures}: {shown(name, change, signed=True)}", passed=not is_worse)


def against_baseline(baseline: Path, run: Path, agent: str | None) -> Iterator[Check]:
    """Both are resampled on the same tasks. What the baseline leaves undefined is not tested."""
    scores, names, kinds = paired([baseline, run], agent)
    old, new = (one.agents[name] for one, name in zip(scores, names, strict=True))
    tasks, played = {case.task_id for shared in kinds for case in shared}, len(old.played - {None})
    covered = f"are {sum(map(len, kinds)):,} of the baseline's {played:,}, from {counted(len(tasks), 'task')}"
    yield Check("shared cases", covered + ". A test needs two" * (len(tasks) < 2), passed=len(tasks) > 1)
    if not scores[0].progress.finished:
        yield Check("baseline", "is unfinished", passed=False)
    for cases in map(sorted, kinds):
        before, now = old.metrics(cases), new.metrics(cases)
        changes = differences(old, new, cases, tail=FALSE_ALARMS / (len(BETTER) * len(kinds)))
        for name in (name for name in BETTER if before[name].value is not None):
            title = name if len(kinds) == 1 else f"{name} ({cases[0].kind})"
            yield _check(title, name, before[name], now[name], changes[name])
