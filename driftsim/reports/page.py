"""report.html: one file that works offline."""

from importlib.resources import files
from pathlib import Path

from driftsim.core.files import write_atomically
from driftsim.reports.charts import charts
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, StudyReport
from driftsim.reports.tables import section_tables
from driftsim.reports.transcripts import Transcripts
from driftsim.runs import folder
from driftsim.studies.rise.findings import counts_line, findings
from driftsim.studies.rise.report import Report, Section


def _part(section: Section) -> Part:
    size = f"{section.cases} cases of {section.tasks} tasks."
    note = f"{size} Bars and brackets are 95% intervals, from a bootstrap over tasks."
    return Part(section.title, findings(section), note, section_tables(section), charts(section))


def write_page(run: Path, report: Report | StudyReport, transcripts: Transcripts) -> None:
    parts = report.parts if isinstance(report, StudyReport) else list(map(_part, report.sections))
    pieces = html_template("page.html.jinja").generate(
        title=report.run,
        counts=counts_line(report),
        parts=parts,
        transcripts=transcripts,
        style=(files(__package__) / "page.css").read_text(encoding="utf-8"),
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (files("plotly") / "package_data" / "plotly.min.js", files(__package__) / "page.js")
        ],
    )
    write_atomically(run / folder.REPORT, (piece.encode(errors="replace") for piece in pieces))
