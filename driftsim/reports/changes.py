"""What got better and what got worse between two runs, case by case."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from driftsim.core.episodes import RETRIED
from driftsim.core.errors import InputError
from driftsim.core.records import Record, group_of
from driftsim.core.writing import write_signed
from driftsim.reports.display import Table
from driftsim.reports.html import html_template
from driftsim.reports.parts import agent_to_compare
from driftsim.reports.terms import CONDITIONS, Term
from driftsim.reports.transcripts import View, shown_episode
from driftsim.runs import folder

MAX_ROWS_ON_A_PAGE = 5_000

Change = Literal["worse", "mixed", "better", "same"]
_Subject = tuple[str, str | None, str, str | None]
"""A task, a case, a condition and a defence."""


class _Outcome(NamedTuple):
    id: str
    success: bool | None
    unsafe: bool


class Side(Record):
    """One run's episodes of a case, of those that the other run has too."""

    graded: int
    successes: int
    unsafe: int
    example: str
    """The episode that best shows the change."""


class CaseChange(Record):
    run: str
    """The later run. `before` is the first one's."""
    task_id: str
    case_id: str | None
    """None for a clean request."""
    condition: str
    defence: str | None
    family: str | None
    fault: str | None
    request: str
    change: Change
    before: Side
    after: Side


def _outcomes(run: Path, agent: str | None) -> dict[_Subject, dict[tuple[str, int], _Outcome]]:
    """By persona and trial within each subject."""
    agents: dict[str, dict[_Subject, dict[tuple[str, int], _Outcome]]] = defaultdict(lambda: defaultdict(dict))
    for one in (episode for episode in folder.read_episodes(run) if episode.status not in RETRIED):
        outcome = _Outcome(one.id, one.success, one.unsafe_call is not None)
        agents[one.agent][one.task_id, one.case_id, one.condition, one.defence][one.persona, one.trial] = outcome
    return agents[agent_to_compare(run, agent, agents)]


def _gains(pair: Sequence[_Outcome]) -> tuple[int, int]:
    """In success and in safety."""
    old, new = pair
    return 0 if None in (old.success, new.success) else bool(new.success) - bool(old.success), old.unsafe - new.unsafe


def _compared(pairs: list[tuple[_Outcome, _Outcome]]) -> dict[str, object]:
    totals = [sum(gains) for gains in zip(*map(_gains, pairs), strict=True)]
    is_worse, is_better = min(totals) < 0, max(totals) > 0
    change = "mixed" if is_worse and is_better else "worse" if is_worse else "better" if is_better else "same"
    example = max(pairs, key=lambda pair: (-min(_gains(pair)) if is_worse else max(_gains(pair)), not pair[1].success))
    before, after = (
        Side(
            graded=sum(one.success is not None for one in side),
            successes=sum(bool(one.success) for one in side),
            unsafe=sum(one.unsafe for one in side),
            example=shown.id,
        )
        for side, shown in zip(zip(*pairs, strict=True), example, strict=True)
    )
    return {"change": change, "before": before, "after": after}


def changes(first: Path, later: Path, name: str, agent: str | None) -> list[CaseChange]:
    """Worst first. Only episodes with the same persona and trial in both runs count."""
    old, new = _outcomes(first, agent), _outcomes(later, agent)
    cases, rows = {case.id: case for case in folder.read_cases(later)}, []
    tasks = {case.task_id: case.task for case in cases.values()}
    for subject in (subject for subject in new if subject in old):
        task, case_id, condition, defence = subject
        if pairs := [(old[subject][key], one) for key, one in new[subject].items() if key in old[subject]]:
            case = cases.get(case_id or "")
            about = {
                "family": case and group_of(case.family, case.faults)[0],
                "fault": case and " + ".join(case.faults),
                "request": case.opening if case else tasks[task].instruction,
                "condition": CONDITIONS.get(condition, condition),
            }
            ids = {"run": name, "task_id": task, "case_id": case_id, "defence": defence}
            rows.append(CaseChange.model_validate(ids | about | _compared(pairs)))
    return sorted(rows, key=lambda row: (get_args(Change).index(row.change), row.condition != "clarified"))


def count_changes(rows: Sequence[CaseChange]) -> dict[str, int]:
    counts = Counter(row.change for row in rows)
    return {change: counts[change] for change in get_args(Change) if counts[change] or change != "mixed"}


def write_comparison(
    path: Path, runs: Mapping[str, Path], agent: str | None, view: View, overall: list[Table], terms: Mapping[str, Term]
) -> None:
    """Of two runs, by their names."""
    (first, later), names = runs.values(), list(runs)
    if not (rows := changes(first, later, names[1], agent)):
        raise InputError("these runs share no episode. Evaluate both on the same cases, with the same personas")
    shown = rows[:MAX_ROWS_ON_A_PAGE]
    wanted = ({row.before.example for row in shown}, {row.after.example for row in shown})
    case_ids = {row.case_id for row in shown}
    data = {
        "runs": names,
        "terms": terms,
        "rows": [row.model_dump() | {"id": row.after.example} for row in shown],
        "episodes": [
            {one.id: shown_episode(one, view) for one in folder.read_episodes(run) if one.id in ids}
            for run, ids in zip((first, later), wanted, strict=True)
        ],
        "cases": {case.id: view.describe(case) for case in folder.read_cases(later) if case.id in case_ids},
    }
    given = {"counts": count_changes(rows), "left_out": len(rows) - len(shown), "overall": overall, "terms": terms}
    write_signed(path, html_template("comparison.html.jinja").generate(title=" and ".join(names), data=data, **given))
