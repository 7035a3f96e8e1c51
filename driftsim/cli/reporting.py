"""`driftsim report`."""

import json
from pathlib import Path

from rich.console import Console

from driftsim.cli.console import FINISHED_WITH_ERRORS, reporting_errors, stop
from driftsim.reports import gate, tables
from driftsim.reports.comparison import compare
from driftsim.reports.display import plain, render_table
from driftsim.reports.findings import counts_line
from driftsim.reports.report import report_on
from driftsim.reports.terminal import render_report
from driftsim.studies.scores import Scores


def report_command(runs: list[Path], form: str | None, agent: str | None, under: list[str], over: list[str]) -> None:
    with reporting_errors():
        thresholds = [
            gate.threshold(text, side) for side, texts in (("under", under), ("over", over)) for text in texts
        ]
        comparison = compare(runs, agent) if len(runs) > 1 else None
        reports = comparison.reports if comparison else (report_on(runs[0], Scores(runs[0]), agent=agent),)
    paired = [tables.comparison_table(comparison)] if comparison else []
    if form == "json":
        print(json.dumps((comparison or reports[0]).as_json(), indent=2))
    elif form == "csv":
        print(tables.as_csv(reports, comparison), end="")
    elif form:
        write = tables.as_markdown if form == "markdown" else tables.as_latex
        print("\n".join(map(write, [*tables.paper_tables(reports), *paired])), end="")
    elif comparison:
        lines = (f"{report.run}: {report.sections[0].title}. {counts_line(report)}\n" for report in reports)
        Console().print(plain("".join(lines)), render_table(paired[0]))
    else:
        Console().print(render_report(reports[0]))
    if failures := [failure for report in reports for failure in gate.failures(report, thresholds)]:
        raise stop("\n".join(f"Failed: {failure}" for failure in failures), FINISHED_WITH_ERRORS)
