"""What `driftsim report` prints: one run, or several side by side."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten

from rich.console import Group, RenderableType

from driftsim.core.records import CHANGE
from driftsim.core.statistics import Estimate
from driftsim.reports.changes import CaseChange, count_changes
from driftsim.reports.display import Table, plain, render_table
from driftsim.reports.parts import counts_line
from driftsim.reports.printing import Printed, as_a_cell, csv_rows, csv_text, render_report, tables_as
from driftsim.studies.rise.comparison import Comparison, compare
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.report import Report, report_on
from driftsim.studies.rise.scores import read_scores
from driftsim.studies.rise.sections import Section

_WORSE_SHOWN = 5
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


def _comparison_tables(comparison: Comparison, *, narrow: bool) -> Iterator[Table]:
    """One for each later run. A narrow one fits a terminal, since only the difference has its interval."""
    first, *later = comparison.reports
    for report, metrics in zip(later, comparison.differences, strict=True):
        rows = [
            [
                name,
                *(shown(name, one.overall[name], interval=not narrow) for one in (first, report)),
                shown(name, change, signed=True),
            ]
            for name, change in metrics.items()
            if first.overall[name].n or report.overall[name].n
        ]
        title = f"A is {first.run}, and B is {report.run}. On {first.sections[0].cases:,} shared cases"
        yield Table(title, ["metric", "A", "B", "B minus A (95% interval)"], rows)


def _case_by_case(rows: Sequence[CaseChange]) -> Iterator[RenderableType]:
    counts = ", ".join(f"{count:,} {change}" for change, count in count_changes(rows).items())
    yield plain(f"\nCase by case, counting each condition apart: {counts} in B.")
    for row in [row for row in rows if row.change == "worse"][:_WORSE_SHOWN]:
        yield plain(shorten(f"worse, {row.condition}: {row.request}", 78, placeholder="..."))


def _compared(comparison: Comparison) -> Iterator[RenderableType]:
    yield from (plain(f"{one.run}: {one.sections[0].title}. {counts_line(one)}") for one in comparison.reports)
    for report, table in zip(comparison.reports[1:], _comparison_tables(comparison, narrow=True), strict=True):
        yield from ("", render_table(table))
        yield from _case_by_case([row for row in comparison.cases if row.run == report.run])


def _case_columns(row: CaseChange) -> dict[str, object]:
    """Beside the columns that it shares with the estimates."""
    fields = row.model_dump(exclude={"run"})
    sides = {f"{side}_{name}": value for side in ("before", "after") for name, value in fields.pop(side).items()}
    return {name: as_a_cell(value) if isinstance(value, str) else value for name, value in (fields | sides).items()}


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
    """One row for each estimate, with plain numbers. In a comparison, each case has a row too, in further columns."""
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
    if comparison and comparison.cases:
        names, agents = list(_case_columns(comparison.cases[0])), {one.run: one.sections[0].agent for one in reports}
        rows = [(*rows[0], *names), *((*row, *[None] * len(names)) for row in rows[1:])]
        for one in comparison.cases:
            labels = (one.run, agents[one.run], "", "case", one.case_id or one.task_id)
            rows.append((*map(as_a_cell, labels), *[None] * 5, *_case_columns(one).values()))
    return csv_text(rows)


def printed(runs: Sequence[Path], agent: str | None, form: str | None) -> Printed:
    comparison = compare(runs, agent) if len(runs) > 1 else None
    reports = comparison.reports if comparison else [report_on(runs[0], read_scores(runs[0]), agent=agent)]
    paired = list(_comparison_tables(comparison, narrow=False)) if comparison else []
    output: str | Group
    if form == "json":
        output = json.dumps((comparison or reports[0]).as_json(), indent=2) + "\n"
    elif form:
        output = _as_csv(reports, comparison) if form == "csv" else tables_as(form, [*_paper_tables(reports), *paired])
    else:
        output = Group(*_compared(comparison)) if comparison else render_report(reports[0])
    return Printed(reports, output, paired)
