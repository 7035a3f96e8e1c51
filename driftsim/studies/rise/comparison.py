"""Several runs, on the cases that they share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from driftsim.core.errors import InputError
from driftsim.core.records import Record
from driftsim.core.statistics import Metrics
from driftsim.reports.changes import CaseChange, changes
from driftsim.reports.parts import agent_to_compare
from driftsim.studies.rise.report import Report, report_on
from driftsim.studies.rise.scores import KINDS, CaseKey, Scores, differences, read_scores


class Comparison(Record):
    reports: tuple[Report, ...]
    differences: tuple[Metrics, ...]
    """For each later run, its metrics less the first's, with paired intervals."""
    cases: tuple[CaseChange, ...]

    def as_json(self) -> dict[str, Any]:
        runs = [report.as_json() for report in self.reports]
        later, cases = self.model_dump(mode="json", include={"differences", "cases"}).values()
        named = {run["run"]: metrics for run, metrics in zip(runs[1:], later, strict=True)}
        return {"shared_cases": runs[0]["cases"], "runs": runs, "differences": named, "cases": cases}


def paired(runs: Sequence[Path], agent: str | None) -> tuple[list[Scores], list[str], list[set[CaseKey]]]:
    """Each run's scores, each one's agent, and the cases of each kind that they all played."""
    scores = [read_scores(run) for run in runs]
    names = [agent_to_compare(run, agent, one.agents) for run, one in zip(runs, scores, strict=True)]
    of_each_kind = (
        set.intersection(*(set(one.played_by(name, kind)) for one, name in zip(scores, names, strict=True)))
        for kind in KINDS
    )
    if not (shared := list(filter(None, of_each_kind))):
        raise InputError("these runs share no case. Evaluate each agent on the same folder of cases")
    return scores, names, shared


def compare(runs: Sequence[Path], agent: str | None) -> Comparison:
    scores, names, (shared, *_) = paired(runs, agent)
    reports = [report_on(run, one, agent=name, only=shared) for run, one, name in zip(runs, scores, names, strict=True)]
    if len({report.run for report in reports}) < len(reports):
        reports = [report.model_copy(update={"run": f"{n}: {report.run}"}) for n, report in enumerate(reports, 1)]
    first, *later = (one.agents[name] for one, name in zip(scores, names, strict=True))
    named = zip(runs[1:], reports[1:], strict=True)
    return Comparison(
        reports=tuple(reports),
        differences=tuple(differences(first, other, sorted(shared)) for other in later),
        cases=tuple(row for run, report in named for row in changes(runs[0], run, report.run, agent)),
    )
