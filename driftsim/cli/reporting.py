"""`driftsim report`."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from driftsim.cli.console import FINISHED_WITH_ERRORS, reporting_errors, stop
from driftsim.core import writing
from driftsim.core.errors import InputError
from driftsim.reports import gate
from driftsim.reports.changes import write_comparison
from driftsim.reports.ci_files import as_a_table, write_ci_files
from driftsim.reports.display import plain, render_table
from driftsim.reports.page import label_parts, terms_in, write_page_again
from driftsim.reports.printing import Printed, in_turn, render_parts
from driftsim.studies.protocol import read_report, study_in


def _printed(runs: Sequence[Path], agent: str | None, form: str | None) -> Printed:
    if own := study_in(runs[0]).printed:
        return own(runs, agent, form)
    reports = [read_report(run, agent) for run in runs]
    return Printed(reports, in_turn(reports, form))


def _against_baseline(baseline: Path, runs: Sequence[Path], agent: str | None) -> list[gate.Check]:
    if len(runs) > 1:
        raise InputError("--baseline takes one run to test against it")
    if not (against := study_in(runs[0]).against_baseline):
        raise InputError("--baseline is for runs of `evaluate` and `generate`. For others, give --fail-under")
    return list(against(baseline, runs[0], agent))


def _write_html(path: Path, runs: Sequence[Path], agent: str | None, printed: Printed) -> None:
    if len(runs) > 2:
        raise InputError("--html takes one run, or two to compare")
    (reports, _, overall), study = printed, study_in(runs[0])
    names = [report.run for report in reports]
    with writing.failures_named(path):
        if len(runs) == 1:
            write_page_again(path, runs[0], reports[0], study.view, agent)
        else:
            named = dict(zip(names if len(set(names)) > 1 else ["first", "second"], runs, strict=True))
            write_comparison(path, named, agent, study.view, list(overall), terms_in(reports[0].parts))


def report_command(
    runs: list[Path],
    form: str | None,
    agent: str | None,
    *,
    under: list[str],
    over: list[str],
    baseline: Path | None,
    junit: Path | None,
    summary: Path | None,
    html: Path | None,
) -> None:
    with reporting_errors():
        if len(names := {study_in(run).command for run in (*runs, *filter(None, [baseline]))}) > 1:
            raise InputError(f"these runs are of different studies: {', '.join(sorted(names))}")
        if not (is_a_gate := bool(under or over or baseline)) and (junit or summary):
            raise InputError("--junit and --summary record a gate. Give --baseline, --fail-under or --fail-over")
        reports, shown, _ = printed = _printed(runs, agent, form)
        if html:
            both = [*filter(None, [baseline]), *runs]
            _write_html(html, both, agent, _printed(both, agent, "json") if baseline else printed)
        labels = label_parts(runs[0]) if len(runs) == 1 and not form else []
        checks = [check for report in reports if is_a_gate for check in gate.is_complete(report)]
        checks += [check for report in reports for check in gate.against_thresholds(report, under, over)]
        checks += _against_baseline(baseline, runs, agent) if baseline else ()
        write_ci_files(checks, junit, summary)
    print(shown, end="") if isinstance(shown, str) else Console().print(shown)
    if html or (len(runs) == 2 and not form):
        said = f"Written to {html}" if html else "To read their transcripts side by side, add --html FILE."
        Console(stderr=bool(form)).print(plain(said), soft_wrap=True)
    if labels:
        Console().print(render_parts(labels))
    if baseline and not form:
        Console().print(render_table(as_a_table(checks)))
    if failures := [f"Failed: {check.name} {check.finding}" for check in checks if not check.passed]:
        raise stop("\n".join(failures), FINISHED_WITH_ERRORS)
