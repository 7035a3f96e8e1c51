"""A run's page: one file that works offline."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from driftsim.annotation.store import sample_folder
from driftsim.core.writing import write_signed
from driftsim.reports.html import html_template
from driftsim.reports.parts import AnyReport, Part, counts_line
from driftsim.reports.terms import Term
from driftsim.reports.transcripts import Transcripts, View
from driftsim.runs import folder


def label_parts(run: Path) -> list[Part]:
    """How well the raters of the run's sample agree, once there are labels."""
    if not sample_folder(run):
        return []
    from driftsim.reports.agreement import parts_for_a_run

    return parts_for_a_run(run)


def terms_in(parts: list[Part]) -> Mapping[str, Term]:
    return {name: term for part in parts[:1] for name, term in part.terms.items()}


def write_page(path: Path, run: Path, report: AnyReport, transcripts: Transcripts) -> None:
    parts, counts = report.parts, counts_line(report)
    given = {"parts": [*parts, *label_parts(run)], "terms": terms_in(parts), "transcripts": transcripts}
    write_signed(path, html_template("page.html.jinja").generate(title=report.run, counts=counts, **given))


def write_page_again(path: Path, run: Path, report: AnyReport, view: View, agent: str | None) -> None:
    with TemporaryFile() as spool:
        transcripts = Transcripts(run, spool, view)
        for episode in (episode for episode in folder.read_episodes(run) if agent in (None, episode.agent)):
            transcripts.add(episode)
        write_page(path, run, report, transcripts)
