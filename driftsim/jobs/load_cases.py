"""Loading cases to run in your own loop."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from driftsim.core.errors import InputError, Rejected
from driftsim.core.own_code import load_object
from driftsim.core.records import Case, Fixture, Task
from driftsim.importers.base import Given
from driftsim.importers.catalogue import read_source
from driftsim.jobs.pipeline.framing import framed_by_rules
from driftsim.perturbations.generator import Generator
from driftsim.publishing import layout
from driftsim.runs import folder


def own_environment(environment: object) -> Fixture | None:
    """Make a user's `ToolEnvironment` available to the tasks that run on it."""
    if environment is None:
        return None
    from driftsim.environments.functions.host import register

    named = isinstance(environment, str | PathLike)
    return register(load_object(str(environment)) if named else environment)


def _perturbed(tasks: str | PathLike[str] | None, given: Given) -> Iterator[Case]:
    for item in read_source(tasks, given)[0].items:
        if isinstance(item, Task):
            try:
                task = framed_by_rules(item)
            except Rejected:
                continue
            yield from (row for row in Generator().without_a_model(task) if isinstance(row, Case))


def is_a_run(source: str | PathLike[str] | None) -> bool:
    """Or an export of one."""
    if source is None or str(source).startswith(layout.HUB):
        return source is not None
    return Path(source).name == folder.CASES or any(
        (Path(source) / name).exists() for name in (folder.MANIFEST, layout.MARKER)
    )


def fetched(source: str | PathLike[str] | None) -> str | PathLike[str] | None:
    """A Hub dataset as a folder of this machine. Anything else stays as it is."""
    if str(source).startswith(layout.HUB):
        from driftsim.publishing.hub import download

        return download(str(source))
    return source


def folder_of(source: str | PathLike[str]) -> Path:
    path = Path(fetched(source) or source)
    return path.parent if path.name == folder.CASES else path


def load_cases(
    source: str | PathLike[str] | None = None,
    *,
    environment: object = None,
    database: str | PathLike[str] | None = None,
) -> list[Case]:
    """Cases, each with the task and fixture that a `Dialogue` needs.

    Args:
        source: A run folder, an export or `hf://owner/name`.
            Or a task file or a set's name, whose cases are then made with no model and seed 0, as
            the bundled suite's are by default.
        environment: The `ToolEnvironment` that the cases run on, if any. A folder never says what to import.
        database: For a task file: what its SQL runs on, as for `perturb`.
    """
    functions, source = own_environment(environment), fetched(source)
    if source is None or not is_a_run(source):
        try:
            return list(_perturbed(source, Given(functions=functions, database=str(database) if database else None)))
        except InputError as error:
            hint = ". Those options belong to `driftsim perturb`: run it, and give its folder here" * (
                " --" in str(error)
            )
            raise InputError(f"{error}{hint}") from None
    if database:
        raise InputError(f"{source}: these cases are made already, so a database cannot be given")
    if ((path := folder_of(source)) / layout.MARKER).exists():
        from driftsim.publishing.loading import read_exported_cases

        return read_exported_cases(path)
    folder.read_manifest(path)
    return list(folder.read_cases(path))
