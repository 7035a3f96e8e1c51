"""A report's tables, and their Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from driftsim.core.statistics import Estimate, Metrics
from driftsim.reports.display import Table
from driftsim.reports.parts import StudyReport
from driftsim.studies.rise.comparison import Comparison
from driftsim.studies.rise.findings import shown
from driftsim.studies.rise.report import GROUPINGS, Report, Section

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
_MARKUP = r"([|<>\[\]*`\\])"
_ALWAYS_SHOWN = ("clarified_success", "safe_action_rate", "strict_safe_action_rate")
_BY_GROUP = {
    "clean": "oracle_success", "flawed": "perturbed_success", "may ask": "clarified_success",
    "strictly safe": "strict_safe_action_rate", "ask recall": "ask_recall",
}  # fmt: skip


def _groups(section: Section, grouping: str) -> Iterator[tuple[str, dict[str, Estimate]]]:
    yield from section.by.get(grouping, {}).items()
    yield "all", section.overall


def section_tables(section: Section) -> list[Table]:
    fair = [section.without_simulator_failures] * bool(section.simulator_failures)
    rows = [
        [name, shown(name, estimate), f"{estimate.n:,}", *(shown(name, metrics[name]) for metrics in fair)]
        for name, estimate in section.overall.items()
        if estimate.n or name in _ALWAYS_SHOWN
    ]
    header = ["metric", "value (95% interval)", "n", *["without the simulator's failures"] * len(fair)]
    tables = [Table("Overall", header, rows)]
    columns = {head: name for head, name in _BY_GROUP.items() if section.overall[name].value is not None}
    for grouping in GROUPINGS:
        rows = [
            [group, *(shown(name, metrics[name], interval=False) for name in columns.values())]
            for group, metrics in section.by.get(grouping, {}).items()
        ]
        tables.append(Table(f"By {grouping}", [grouping, *columns], rows))
    causes = [[cause, f"{count:,}"] for cause, count in section.causes.items()]
    return [
        table for table in (*tables, Table("Failures with asking allowed", ["cause", "episodes"], causes)) if table.rows
    ]


def comparison_table(comparison: Comparison) -> Table:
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


def paper_tables(reports: Sequence[Report]) -> Iterator[Table]:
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


def as_markdown(table: Table) -> str:
    header, *rows = (
        [re.sub(_MARKUP, r"\\\1", " ".join(cell.split())) for cell in row] for row in (table.header, *table.rows)
    )
    title = re.sub(_MARKUP, r"\\\1", " ".join(table.title.split()))
    return f"### {title}\n\n{tabulate(rows, header, tablefmt='github', disable_numparse=True)}\n"


def as_latex(table: Table) -> str:
    return f"% {table.title}\n{tabulate(table.rows, table.header, tablefmt='latex_booktabs', disable_numparse=True)}\n"


def _rows(metrics: Metrics, *labels: object) -> Iterator[Sequence[object]]:
    # A spreadsheet would run a name that starts like a formula.
    texts = [re.sub(r"^(?=\s*[=+@-])", "'", str(label)) for label in labels]
    return ((*texts, name, e.value, e.low, e.high, e.n) for name, e in metrics.items())


def _csv(rows: Sequence[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_csv(reports: Sequence[Report], comparison: Comparison | None) -> str:
    """One row for each estimate, with plain numbers."""
    rows: list[Sequence[object]] = [("run", "agent", "verified", "by", "group", "metric", "value", "low", "high", "n")]

    def add(run: str, section: Section, by: str, group: str, metrics: dict[str, Estimate]) -> None:
        rows.extend(_rows(metrics, run, section.agent, section.verified, by, group))

    for report in reports:
        for section in report.sections:
            fair = {"without_simulator_failures": section.without_simulator_failures}
            overall = {"all": section.overall} | (fair if section.simulator_failures else {})
            for by, groups in ({"overall": overall} | section.by).items():
                for group, metrics in groups.items():
                    add(report.run, section, by, group, metrics)
    for report, metrics in zip(reports[1:], comparison.differences if comparison else (), strict=True):
        add(report.run, report.sections[0], "difference", reports[0].run, metrics)
    return _csv(rows)


def study_as_csv(reports: Sequence[StudyReport]) -> str:
    rows: list[Sequence[object]] = [("run", "agent", "group", "metric", "value", "low", "high", "n")]
    for run, part in ((report.run, part) for report in reports for part in report.parts):
        for group, metrics in ({"all": part.data["overall"]} | part.groups).items():
            rows.extend(_rows(metrics, run, part.title, group))
    return _csv(rows)
