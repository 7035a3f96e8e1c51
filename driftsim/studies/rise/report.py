"""A run's report, worked out from its files alone."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from driftsim.core.episodes import Episode
from driftsim.core.records import Record
from driftsim.core.statistics import Metric, Metrics
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part, check_agent, figure
from driftsim.reports.progress import Counts
from driftsim.reports.terms import terms_of
from driftsim.runs import folder
from driftsim.studies.rise.charts import charts
from driftsim.studies.rise.findings import findings
from driftsim.studies.rise.metrics import metric_named
from driftsim.studies.rise.scores import KINDS, CaseKey, Scores
from driftsim.studies.rise.sections import Section, section_of
from driftsim.studies.rise.tables import MOST_TO_FIX, section_tables
from driftsim.text.english import counted


def _what_to_fix(section: Section) -> str:
    harms = []
    for harm in section.to_fix[:MOST_TO_FIX]:
        link = {"agent": section.agent, "condition": "clarified", "open": harm.example}
        link["family" if harm.fault == "composed" else "fault"] = harm.fault
        harms.append((harm, figure(harm.share, is_a_share=True), link))
    return html_template("to_fix.html.jinja", __package__).render(harms=harms, terms=terms_of(__package__))


def _part(section: Section) -> Part:
    size, terms = f"{counted(section.cases, 'case')} of {counted(section.tasks, 'task')}", terms_of(__package__)
    note = (
        f"{size}. A case is a task with a fault. Thin lines and brackets are 95% intervals, from resampling the tasks."
    )
    has_all = section.overall["perturbed_success"].value is not None
    about = html_template("about.html.jinja", __package__).render(terms=terms, has_all=has_all)
    shown = (findings(section), note, section_tables(section), charts(section))
    return Part(section.title, *shown, size=size, terms=terms, about=about, lead=_what_to_fix(section))


class Report(Record):
    run: str
    study: str
    counts: Counts
    finished: bool
    sections: tuple[Section, ...]

    @property
    def overall(self) -> Metrics:
        """The first agent's, on the verified cases if there are any."""
        return self.sections[0].overall

    @property
    def parts(self) -> list[Part]:
        return [_part(section) for section in self.sections if section.cases]

    @property
    def metrics(self) -> dict[str, Metric]:
        return {name: metric_named(name) for section in self.sections for name in section.overall}

    def gated(self) -> Iterator[tuple[str, dict[str, Metrics]]]:
        """On the verified cases, if there are any."""
        for section in (section for section in self.sections if section.kind == self.sections[0].kind):
            groups = {name: metrics for by in section.by.values() for name, metrics in by.items()}
            whole = {"": section.overall, "without_simulator_failures": section.without_simulator_failures}
            yield section.agent, groups | whole

    def as_json(self) -> dict[str, Any]:
        whole = self.model_dump(mode="json")
        first, *others = whole.pop("sections")
        return {**whole, **first, "other_sections": others}


def report_on(
    run: Path, scores: Scores, *, agent: str | None = None, only: Collection[CaseKey] | None = None
) -> Report:
    check_agent(run, agent, scores.agents)
    sections = [
        section_of(name, scores.agents[name], cases)
        for kind in KINDS
        for name in ([agent] if agent else scores.agents)
        if (cases := [case for case in scores.played_by(name, kind) if only is None or case in only])
    ]
    return Report(
        run=run.resolve().name,
        study=folder.study_of(run),
        counts=scores.progress.counts,
        finished=scores.progress.finished,
        sections=tuple(sections or [Section(agent="no agent")]),
    )


class RiseReporter:
    def __init__(self, run: Path) -> None:
        self._run, self._scores = run, Scores(run)

    def add(self, episodes: Iterable[Episode]) -> None:
        self._scores.add(episodes)

    def report(self, agent: str | None = None) -> Report:
        return report_on(self._run, self._scores, agent=agent)
