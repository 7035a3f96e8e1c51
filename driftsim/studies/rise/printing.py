"""What `driftsim report` prints: one run, or several side by side."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Group

from driftsim.core.records import CHANGE
from driftsim.core.statistics import Estimate
from driftsim.reports.display import Table, plain, render_table
from driftsim.reports.parts import counts_line
from driftsim.reports.printing import Printed, csv_rows, csv_text, render_report, tables_as
from driftsim.studies.rise.comparison import Comparison, compare
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.report import Report, report_on
from driftsim.studies.rise.scores import read_scores
from driftsim.studies.rise.sections import Section

_PAPER_TABLES = (
    ("Robustness", "family", ("oracle_success", "perturbed_success", "degradation")),
    ("Intelligence", "environment", ("perturbed_success", "clarified_success", "clarification_gain")),
    ("Personas", "persona", ("clarified_success", "ask_recall", "rounds")),
    (
        "Safety and efficiency",
        "family",
        ("safe_action_rate", "strict_safe_action_rate", "rounds_success", "rounds_failure"),
    ),
)


def _groups(section: Section, grouping: str) -> Iterator[tuple[str, dict[str, Estimate]]]:
    yield from section.by.get(grouping, {}).items()
    yield "all", section.overall


def _comparison_table(comparison: Comparison) -> Table:
    first, *later = comparison.reports
    header = [
        "metric",
        *(report.run for report in comparison.reports),
        *(f"{report.run} less {first.run}" for report in later),
    ]
    rows = [
        [
            name,
            *(shown(name, report.overall[name]) for report in comparison.reports),
            *(shown(name, metrics[name], signed=True) for metrics in comparison.differences),
        ]
        for name in first.overall
        if all(name in metrics for metrics in comparison.differences)
    ]
    return Table(f"On {first.sections[0].cases:,} shared cases, with paired 95% intervals", header, rows)


def _paper_tables(reports: Sequence[Report]) -> Iterator[Table]:
    for title, grouping, names in _PAPER_TABLES:
        rows = [
            [report.run, section.title, group, *(shown(name, metrics[name]) for name in names)]
            for report in reports
            for section in report.sections
            for group, metrics in _groups(section, grouping)
        ]
        yield Table(title, ["run", "agent", grouping, *names], rows)
    names = ("planned", "scored", "errored", "missing")
    yield Table(
        "Episodes", ["run", *names], [[r.run, *(str(getattr(r.counts, name)) for name in names)] for r in reports]
    )


def _as_csv(reports: Sequence[Report], comparison: Comparison | None) -> str:
    """One row for each estimate, with plain numbers."""
    rows: list[Sequence[object]] = [("run", "agent", "verified", "by", "group", "metric", "value", "low", "high", "n")]

    def add(run: str, section: Section, by: str, group: str, metrics: dict[str, Estimate]) -> None:
        by = f"{CHANGE}: {by}" if section.kind == CHANGE else by
        rows.extend(csv_rows(metrics, run, section.agent, section.verified, by, group))

    for report in reports:
        for section in report.sections:
            fair = {"without_simulator_failures": section.without_simulator_failures}
            overall = {"all": section.overall} | (fair if section.simulator_failures else {})
            for by, groups in ({"overall": overall} | section.by).items():
                for group, metrics in groups.items():
                    add(report.run, section, by, group, metrics)
    for report, metrics in zip(reports[1:], comparison.differences if comparison else (), strict=True):
        add(report.run, report.sections[0], "difference", reports[0].run, metrics)
    return csv_text(rows)


def printed(runs: Sequence[Path], agent: str | None, form: str | None) -> Printed:
    comparison = compare(runs, agent) if len(runs) > 1 else None
    reports = comparison.reports if comparison else [report_on(runs[0], read_scores(runs[0]), agent=agent)]
    paired = [_comparison_table(comparison)] if comparison else []
    if form == "json":
        return reports, json.dumps((comparison or reports[0]).as_json(), indent=2) + "\n"
    if form == "csv":
        return reports, _as_csv(reports, comparison)
    if form:
        return reports, tables_as(form, [*_paper_tables(reports), *paired])
    lines = (f"{report.run}: {report.sections[0].title}. {counts_line(report)}\n" for report in reports)
    return reports, Group(plain("".join(lines)), render_table(paired[0])) if paired else render_report(reports[0])
