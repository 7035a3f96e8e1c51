"""An exported folder's files."""

import re
from pathlib import Path

from pydantic import Field

from driftsim.core.formats import read_stamped
from driftsim.core.records import Record
from driftsim.runs.folder import FIXTURE_NAME, FIXTURES

FORMAT_VERSION = 1
MARKER, CARD, HUB = "driftsim.json", "README.md", "hf://"
CONFIGS = ("cases", "dialogues", "preferences", "annotations")
OURS = re.compile(rf"data/(?:{'|'.join(CONFIGS)})/\w+-\d+\.parquet|{FIXTURES}/{FIXTURE_NAME.pattern}|{MARKER}|{CARD}")
"""The paths that an export writes, and so may replace."""


class Export(Record):
    """What an export holds."""

    format_version: int = FORMAT_VERSION
    rows: dict[str, dict[str, int]]
    """By configuration and split."""
    dropped: dict[str, int] = Field(default_factory=dict)
    """By reason."""
    private: tuple[str, ...] = ()
    """What it holds that is the user's own."""


def our_files(folder: Path) -> list[str]:
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(filter(OURS.fullmatch, paths))


def read_export(folder: Path) -> Export:
    return read_stamped(folder / MARKER, "export", FORMAT_VERSION, Export.model_validate)
