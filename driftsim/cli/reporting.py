"""`driftsim report`."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from driftsim.cli.console import FINISHED_WITH_ERRORS, reporting_errors, stop
from driftsim.core.errors import InputError
from driftsim.reports import gate
from driftsim.reports.printing import Printed, in_turn
from driftsim.studies.protocol import read_report, study_in


def _in_turn(runs: Sequence[Path], agent: str | None, form: str | None) -> Printed:
    reports = [read_report(run, agent) for run in runs]
    return reports, in_turn(reports, form)


def report_command(runs: list[Path], form: str | None, agent: str | None, under: list[str], over: list[str]) -> None:
    with reporting_errors():
        if len(names := {study_in(run).command for run in runs}) > 1:
            raise InputError(f"these runs are of different studies: {', '.join(sorted(names))}")
        reports, shown = (study_in(runs[0]).printed or _in_turn)(runs, agent, form)
        failures = [failure for report in reports for failure in gate.failures(report, under, over)]
    print(shown, end="") if isinstance(shown, str) else Console().print(shown)
    if failures:
        raise stop("\n".join(f"Failed: {failure}" for failure in failures), FINISHED_WITH_ERRORS)
