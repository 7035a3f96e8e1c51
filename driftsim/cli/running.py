"""What every command does around its job: progress, errors, the summary and the exit status."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from driftsim.core.errors import InputError
from driftsim.jobs.progress import Progress
from driftsim.reports.summary import Summary
from driftsim.reports.terminal import plain, render

FINISHED_WITH_ERRORS, BAD_INPUT, INTERRUPTED = 1, 2, 130
_RESUME = "What was finished is saved. Run the same command to resume."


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


def run_job(job: Callable[[Progress], Summary], next_step: str) -> None:
    errors, results = Console(stderr=True), Console()

    def stop(message: str, status: int) -> typer.Exit:
        errors.print(plain(message), soft_wrap=True)
        return typer.Exit(status)

    try:
        with _bars(errors) as progress:
            summary = job(progress)
    except InputError as error:
        raise stop(f"Error: {error}", BAD_INPUT) from None
    except OSError as error:
        raise stop(f"Error: the run could not be written: {error.strerror}. {_RESUME}", FINISHED_WITH_ERRORS) from None
    except KeyboardInterrupt:
        raise stop(f"Stopped. {_RESUME}", INTERRUPTED) from None
    results.print(render(summary))
    if not summary.cases:
        raise stop(f"No case could be made. The reasons are in {summary.folder}/rejected.jsonl", FINISHED_WITH_ERRORS)
    results.print(plain(f"Written to {summary.folder}\nNext: {next_step}"), soft_wrap=True)
    if summary.errored:
        raise typer.Exit(FINISHED_WITH_ERRORS)
