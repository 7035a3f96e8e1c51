"""What a command does around its job: options in, then progress, errors, the summary and the exit status."""

import io
import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError
from driftsim.jobs.estimate import estimate
from driftsim.jobs.generate import run_job
from driftsim.jobs.options import Progress, checked
from driftsim.jobs.setup import Setup
from driftsim.reports.terminal import plain, render, render_estimate

FINISHED_WITH_ERRORS, BAD_INPUT, INTERRUPTED = 1, 2, 130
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


def _columns(pairs: Sequence[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise InputError("--column takes FIELD=COLUMN, such as instruction=Ticket")
    return dict(pair.split("=", 1) for pair in pairs)


@contextmanager
def _bars(console: Console) -> Iterator[Progress]:
    stages: dict[str, TaskID] = {}
    columns = (TextColumn("{task.description:<10}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Bars(*columns, console=console)

    def progress(stage: str, finished: int, total: int) -> None:
        if stage not in stages:
            bars.start()
            stages[stage] = bars.add_task(stage)
        bars.update(stages[stage], completed=finished, total=total)

    try:
        yield progress
    finally:
        if stages:
            bars.stop()


def _next_step(tasks: object, out: object, given: dict[str, Any], *, with_dialogues: bool) -> str:
    if not with_dialogues:
        return "the same command with `generate` in place of `perturb`, to hold dialogues on these cases"
    if given.get("model") or given.get("roles"):
        return f"read the dialogues in {out}/episodes.jsonl, or add --trials {given.get('trials', 1) + 1} for more"
    words = [
        "driftsim",
        "generate",
        tasks,
        *(
            word
            for name in ("database", "tools", "environment")
            if name in given
            for word in (f"--{name}", given[name])
        ),
        *(word for pair in given.get("columns", ()) for word in ("--column", pair)),
        "--model",
        "openai/gpt-4o-mini",
        "--limit",
        5,
        "--dry-run",
        "--out",
        f"{out}-model",
    ]
    return shlex.join(str(word) for word in words if word is not None)


def run_command(parameters: dict[str, Any], *, with_dialogues: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A terminal that cannot show a task's text must not end the run.
            stream.reconfigure(errors="backslashreplace")
    errors, results = Console(stderr=True), Console()
    given = {name: value for name, value in parameters.items() if value not in (None, (), [])}
    tasks, out, dry_run = given.pop("tasks", None), given.pop("out"), given.pop("dry_run")

    def stop(message: str, status: int) -> typer.Exit:
        errors.print(plain(message), soft_wrap=True)
        return typer.Exit(status)

    try:
        with _bars(errors) as progress:
            parsed = {"roles": _roles(given.get("roles", ())), "columns": _columns(given.get("columns", ()))}
            options = checked(given | parsed | {"progress": progress})
            if dry_run:
                planned = estimate(Setup(tasks, options, "generate" if with_dialogues else None))
                results.print(render_estimate(planned.tasks, planned.cases, planned.episodes, planned.calls))
                return
            summary = blocking(in_background(run_job(tasks, out, options, "generate" if with_dialogues else None)))
    except InputError as error:
        raise stop(f"Error: {error}", BAD_INPUT) from None
    except OSError as error:
        raise stop(f"Error: the run could not be written: {error.strerror}. {_RESUME}", FINISHED_WITH_ERRORS) from None
    except KeyboardInterrupt:
        raise stop(f"Stopped. {_RESUME}", INTERRUPTED) from None
    if isinstance(summary.stopped, InputError):
        raise stop(f"Error: {summary.stopped}\n{_RESUME}", BAD_INPUT)
    results.print(render(summary))
    if summary.stopped:
        raise stop(f"Stopped: {summary.stopped}\n{_RESUME}", FINISHED_WITH_ERRORS)
    if summary.errored or summary.unfinished_tasks:
        raise stop("Finished with errors. The same command tries a provider's failures again.", FINISHED_WITH_ERRORS)
    if not summary.cases:
        raise stop(f"No case could be made. The reasons are in {out}/rejected.jsonl", FINISHED_WITH_ERRORS)
    next_step = _next_step(tasks, out, given, with_dialogues=with_dialogues)
    results.print(plain(f"Written to {out}\nNext: {next_step}"), soft_wrap=True)
