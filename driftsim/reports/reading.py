"""Any run's report, whichever study it is."""

from pathlib import Path

from driftsim.reports.parts import StudyReport
from driftsim.reports.progress import Progress
from driftsim.runs import folder
from driftsim.studies.binding import metrics as binding
from driftsim.studies.binding.report import binding_parts
from driftsim.studies.delegation import metrics as delegation
from driftsim.studies.delegation.report import delegation_parts
from driftsim.studies.rise.report import Report, check_agent, report_on
from driftsim.studies.rise.scores import read_scores

OWN_REPORTS = {"binding": (binding_parts, binding.METRICS), "delegation": (delegation_parts, delegation.METRICS)}


def read_report(run: Path, agent: str | None = None) -> Report | StudyReport:
    if (study := folder.study_of(run)) not in OWN_REPORTS:
        return report_on(run, read_scores(run), agent=agent)
    progress, (parts_of, metrics) = Progress(run), OWN_REPORTS[study]
    parts = parts_of(run, progress.counted(folder.read_episodes(run)))
    check_agent(run, agent, dict.fromkeys(part.data["agent"] for part in parts))
    chosen = [part for part in parts if agent in (None, part.data["agent"])]
    return StudyReport(run.resolve().name, study, progress.counts, progress.finished, metrics, chosen)
