"""report.html: one file that works offline."""

from importlib.resources import files
from pathlib import Path

from driftsim.core.writing import write_signed
from driftsim.reports.html import html_template
from driftsim.reports.parts import AnyReport, counts_line
from driftsim.reports.transcripts import Transcripts
from driftsim.runs import folder


def write_page(run: Path, report: AnyReport, transcripts: Transcripts) -> None:
    pieces = html_template("page.html.jinja").generate(
        title=report.run,
        counts=counts_line(report),
        parts=report.parts,
        transcripts=transcripts,
        style=(files(__package__) / "page.css").read_text(encoding="utf-8"),
        scripts=[
            path.read_text(encoding="utf-8")
            for path in (files("plotly") / "package_data" / "plotly.min.js", files(__package__) / "page.js")
        ],
    )
    write_signed(run / folder.REPORT, pieces)
