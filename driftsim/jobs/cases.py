"""Loading cases to run in your own loop."""

from os import PathLike
from pathlib import Path

from driftsim.core.records import Case
from driftsim.runs import folder


def load_cases(source: str | PathLike[str]) -> list[Case]:
    """The cases of a run folder, each with the task and fixture that a `Dialogue` needs."""
    path = Path(source)
    path = path.parent if path.name == folder.CASES else path
    folder.read_manifest(path)
    return list(folder.read_cases(path))
