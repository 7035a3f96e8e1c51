"""Loading cases to run in your own loop."""

from os import PathLike
from pathlib import Path

from driftsim.core.own_code import load_object
from driftsim.core.records import Case, Fixture
from driftsim.runs import folder


def own_environment(environment: object) -> Fixture | None:
    """Make a user's `ToolEnvironment` available to the tasks that run on it."""
    if environment is None:
        return None
    from driftsim.environments.functions.protocol import register

    named = isinstance(environment, str | PathLike)
    return register(load_object(str(environment)) if named else environment)


def load_cases(source: str | PathLike[str], *, environment: object = None) -> list[Case]:
    """The cases of a run folder, each with the task and fixture that a `Dialogue` needs.

    Args:
        source: The folder.
        environment: The `ToolEnvironment` that the cases were made on, if any. A folder never says what to import.
    """
    path = Path(source)
    path = path.parent if path.name == folder.CASES else path
    folder.read_manifest(path)
    own_environment(environment)
    return list(folder.read_cases(path))
