"""`driftsim report`."""

import json
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from driftsim.cli.console import FINISHED_WITH_ERRORS, reporting_errors, stop
from driftsim.core.errors import InputError
from driftsim.reports import gate, tables
from driftsim.reports.display import Table, plain, render_table
from driftsim.reports.parts import StudyReport
from driftsim.reports.reading import OWN_REPORTS, read_report
from driftsim.reports.terminal import render_report
from driftsim.runs.folder import study_of
from driftsim.studies.rise.comparison import Comparison, compare
from driftsim.studies.rise.findings import counts_line
from driftsim.studies.rise.report import Report


def _print_tables(shown: Sequence[Table], form: str) -> None:
    print("\n".join(map(tables.as_markdown if form == "markdown" else tables.as_latex, shown)), end="")


def _print_rise(reports: Sequence[Report], comparison: Comparison | None, form: str | None) -> None:
    paired = [tables.comparison_table(comparison)] if comparison else []
    if form == "json":
        print(json.dumps((comparison or reports[0]).as_json(), indent=2))
    elif form == "csv":
        print(tables.as_csv(reports, comparison), end="")
    elif form:
        _print_tables([*tables.paper_tables(reports), *paired], form)
    elif comparison:
        lines = (f"{report.run}: {report.sections[0].title}. {counts_line(report)}\n" for report in reports)
        Console().print(plain("".join(lines)), render_table(paired[0]))
    else:
        Console().print(render_report(reports[0]))


def _print_in_turn(reports: Sequence[StudyReport], form: str | None) -> None:
    if form == "json":
        runs = [report.as_json() for report in reports]
        print(json.dumps(runs[0] if len(runs) == 1 else {"runs": runs}, indent=2))
    elif form == "csv":
        print(tables.study_as_csv(reports), end="")
    elif form:
        named = ((f"{report.run}, {part.title}", part) for report in reports for part in report.parts)
        _print_tables([one._replace(title=f"{name}: {one.title}") for name, part in named for one in part.tables], form)
    else:
        for report in reports:
            Console().print(plain(report.run, "bold"), render_report(report))


def report_command(runs: list[Path], form: str | None, agent: str | None, under: list[str], over: list[str]) -> None:
    with reporting_errors():
        if len(studies := {study if study in OWN_REPORTS else "RISE" for study in map(study_of, runs)}) > 1:
            raise InputError(f"these runs are of different studies: {', '.join(sorted(studies))}")
        comparison = compare(runs, agent) if len(runs) > 1 and studies == {"RISE"} else None
        reports = comparison.reports if comparison else [read_report(run, agent) for run in runs]
        failures = [failure for report in reports for failure in gate.failures(report, under, over)]
    if rise := [report for report in reports if isinstance(report, Report)]:
        _print_rise(rise, comparison, form)
    else:
        _print_in_turn([report for report in reports if isinstance(report, StudyReport)], form)
    if failures:
        raise stop("\n".join(f"Failed: {failure}" for failure in failures), FINISHED_WITH_ERRORS)
