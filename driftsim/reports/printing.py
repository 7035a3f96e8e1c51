"""A report for the terminal, or as JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Group, RenderableType
from tabulate import tabulate

from driftsim.core.statistics import Metrics
from driftsim.reports.display import Table, plain, render_table
from driftsim.reports.parts import AnyReport, Part, counts_line


class Printed(NamedTuple):
    reports: Sequence[AnyReport]
    output: str | Group
    comparison: Sequence[Table] = ()
    """Of their overall figures, where there are several."""


_MARKUP = r"([|<>\[\]*`\\])"


def _as_markdown(table: Table) -> str:
    header, *rows = (
        [re.sub(_MARKUP, r"\\\1", " ".join(cell.split())) for cell in row] for row in (table.header, *table.rows)
    )
    title = re.sub(_MARKUP, r"\\\1", " ".join(table.title.split()))
    return f"### {title}\n\n{tabulate(rows, header, tablefmt='github', disable_numparse=True)}\n"


def _as_latex(table: Table) -> str:
    return f"% {table.title}\n{tabulate(table.rows, table.header, tablefmt='latex_booktabs', disable_numparse=True)}\n"


def as_a_cell(text: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return re.sub(r"^(?=\s*[=+@-])", "'", str(text))


def csv_rows(metrics: Metrics, *labels: object) -> Iterator[Sequence[object]]:
    return ((*map(as_a_cell, labels), name, e.value, e.low, e.high, e.n) for name, e in metrics.items())


def csv_text(rows: Sequence[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _as_csv(reports: Sequence[AnyReport]) -> str:
    rows: list[Sequence[object]] = [("run", "agent", "group", "metric", "value", "low", "high", "n")]
    for run, part in ((report.run, part) for report in reports for part in report.parts):
        for group, metrics in ({"all": part.data["overall"]} | part.groups).items():
            rows.extend(csv_rows(metrics, run, part.title, group))
    return csv_text(rows)


def tables_as(form: str, tables: Sequence[Table]) -> str:
    return "\n".join(map(_as_markdown if form == "markdown" else _as_latex, tables))


def render_report(report: AnyReport) -> Group:
    return Group(plain(counts_line(report)), render_parts(report.parts))


def render_parts(parts: Sequence[Part]) -> Group:
    shown: list[RenderableType] = []
    for part in parts:
        shown += ["", plain(": ".join(filter(None, (part.title, part.size))), "bold"), plain(" ".join(part.findings))]
        shown += (piece for table in part.tables for piece in ("", render_table(table)))
    return Group(*shown, "")


def in_turn(reports: Sequence[AnyReport], form: str | None) -> str | Group:
    if form == "json":
        runs = [report.as_json() for report in reports]
        return json.dumps(runs[0] if len(runs) == 1 else {"runs": runs}, indent=2) + "\n"
    if form == "csv":
        return _as_csv(reports)
    if form:
        named = ((f"{report.run}, {part.title}", part) for report in reports for part in report.parts)
        return tables_as(form, [t._replace(title=f"{name}: {t.title}") for name, part in named for t in part.tables])
    return Group(*(piece for report in reports for piece in (plain(report.run, "bold"), render_report(report))))
