"""What every command shares: progress bars, errors and exit statuses."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from driftsim.core.errors import DriftsimError, InputError, InputWarning
from driftsim.reports.display import plain

FINISHED_WITH_ERRORS, BAD_INPUT, INTERRUPTED = 1, 2, 130


@contextmanager
def progress_bars(console: Console) -> Iterator[Callable[[str, int, int], None]]:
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


def stop(message: str, status: int) -> typer.Exit:
    Console(stderr=True).print(plain(message), soft_wrap=True)
    return typer.Exit(status)


@contextmanager
def reporting_errors() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A terminal that cannot show a task's text must not end the run.
            stream.reconfigure(errors="backslashreplace")
    usual, shown = warnings.showwarning, set[str]()

    def show(message: Warning | str, category: type[Warning], *where: Any) -> None:
        if category is not InputWarning:
            usual(message, category, *where)
        elif str(message) not in shown:
            shown.add(str(message))
            Console(stderr=True).print(plain(f"Warning: {message}"), soft_wrap=True)

    try:
        with warnings.catch_warnings(action="always", category=InputWarning):
            warnings.showwarning = show  # type: ignore[assignment]
            yield
    except DriftsimError as error:
        raise stop(f"Error: {error}", BAD_INPUT if isinstance(error, InputError) else FINISHED_WITH_ERRORS) from None
