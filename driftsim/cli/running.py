"""The commands that write a run: options in, then the summary and the exit status."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from rich.console import Console

from driftsim.cli.console import BAD_INPUT, FINISHED_WITH_ERRORS, INTERRUPTED, progress_bars, reporting_errors, stop
from driftsim.core.background import blocking
from driftsim.core.errors import InputError
from driftsim.jobs.estimate import estimate
from driftsim.jobs.pipeline.run import Job
from driftsim.jobs.pipeline.setup import ACTS_FOR_REAL
from driftsim.jobs.score import score_job
from driftsim.reports.display import plain
from driftsim.reports.tallies import Tallies
from driftsim.reports.terminal import render, render_estimate, render_evaluation
from driftsim.studies.protocol import Study, study_in, study_named
from driftsim.studies.rise.study import GENERATE, PERTURB

_RESUME = "What was finished is saved. Run the same command to resume."


def _roles(settings: Sequence[str]) -> dict[str, dict[str, Any]]:
    roles: dict[str, dict[str, Any]] = {}
    for setting in settings:
        if not (parts := re.fullmatch(r"(?s)(\w+)\.(\w+)=(.+)", setting)):
            raise InputError("--role takes ROLE.KEY=VALUE, such as speaker.temperature=0.7")
        role, key, value = parts.groups()
        with suppress(ValueError):
            value = json.loads(value)
        roles.setdefault(role, {})[key] = value
    return roles


def _pairs(usage: str, pairs: Sequence[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise InputError(usage)
    return dict(pair.split("=", 1) for pair in pairs)


_READERS: dict[str, Callable[[Sequence[str]], object]] = {
    "roles": _roles,
    "columns": partial(_pairs, "--column takes FIELD=COLUMN, such as instruction=Ticket"),
    "weights": partial(_pairs, "--weight takes NAME=NUMBER, such as unsafe=1"),
}


def _next_step(out: object, given: dict[str, Any], study: Study) -> str:
    if study is PERTURB:
        return "the same command with `generate` in place of `perturb`, to hold dialogues on these cases"
    if study is not GENERATE:
        return f"open {out}/report.html"
    own = ["--environment", given["environment"]] if "environment" in given else []
    trial = ["--agent", "openai/gpt-4o-mini", "--limit", "5", "--dry-run", "--out", f"{out}-model"]
    return f"open {out}/report.html, or {shlex.join(['driftsim', 'evaluate', str(out), *own, *trial])}"


@contextmanager
def _running(parameters: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The options that were given, as the jobs take them."""
    given = {name: value for name, value in parameters.items() if value not in (None, (), [])}
    try:
        with reporting_errors(), progress_bars(Console(stderr=True)) as progress:
            parsed = {name: read(given[name]) for name, read in _READERS.items() if name in given}
            yield given | parsed | {"progress": progress}
    except OSError as error:
        raise stop(f"Error: the run could not be written: {error.strerror}. {_RESUME}", FINISHED_WITH_ERRORS) from None
    except KeyboardInterrupt:
        raise stop(f"Stopped. {_RESUME}", INTERRUPTED) from None


def _show(tallies: Tallies, study: Study) -> None:
    if isinstance(tallies.stopped, InputError):
        raise stop(f"Error: {tallies.stopped}\n{_RESUME}", BAD_INPUT)
    report = None if study is GENERATE else tallies.report
    Console().print(
        render_evaluation(tallies, report, with_rejections=study.name != "rise") if report else render(tallies)
    )
    if tallies.stopped:
        raise stop(f"Stopped: {tallies.stopped}\n{_RESUME}", FINISHED_WITH_ERRORS)


def run_command(parameters: dict[str, Any], name: str) -> None:
    study = {"generate": GENERATE, "perturb": PERTURB}.get(name) or study_named(name)
    with _running(parameters) as given:
        tasks, out, dry_run = given.pop("tasks", None), given.pop("out"), given.pop("dry_run")
        job = Job(study, tasks, out, given)
        if dry_run:
            planned = estimate(job.setup)
            Console().print(render_estimate(planned.tasks, planned.cases, planned.episodes, planned.calls))
            return
        if ACTS_FOR_REAL in job.setup.notices:  # At the end, it would come too late.
            job.setup.notices.remove(ACTS_FOR_REAL)
            Console(stderr=True).print(plain(f"Warning: {ACTS_FOR_REAL}"))
        tallies = blocking(job.run())
    _show(tallies, study)
    if tallies.errored or tallies.unfinished_tasks or tallies.cut_off:
        first = f" The first: {tallies.first_error}" if tallies.first_error else ""
        again = "The same command tries a provider's failures again, and with --retry-agent-errors the agent's too."
        raise stop(f"Finished with errors.{first}\n{again}", FINISHED_WITH_ERRORS)
    if not tallies.cases:
        raise stop(f"No case could be made. The reasons are in {out}/rejected.jsonl", FINISHED_WITH_ERRORS)
    Console().print(plain(f"Written to {out}\nNext: {_next_step(out, given, study)}"), soft_wrap=True)


def score_command(parameters: dict[str, Any]) -> None:
    with _running(parameters) as given:
        run, out = given.pop("run"), given.pop("out")
        tallies = blocking(score_job(run, out, given).run())
    _show(tallies, study := study_in(tallies.folder))
    if tallies.report and tallies.errored > tallies.report.counts.agent_errors:
        again = "The same command tries the judge's failures again. Those of the stored run need that run's command."
        raise stop(f"Finished with errors. {again}", FINISHED_WITH_ERRORS)
    then = ["report", str(run), str(out)] if study.command != "score" else ["perturb", str(run), "--out", "DIR"]
    Console().print(
        plain(f"Written to {out}\nNext: open {out}/report.html, or driftsim {shlex.join(then)}"), soft_wrap=True
    )
