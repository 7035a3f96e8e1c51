"""An exported folder's files."""

import re
from pathlib import Path

from pydantic import Field

from driftsim.core.files import read_text
from driftsim.core.formats import read_stamped
from driftsim.core.records import Record
from driftsim.publishing.splits import Split
from driftsim.runs.folder import FIXTURE_NAME, FIXTURES

FORMAT_VERSION = 2
MARKER, CARD, HUB = "driftsim.json", "README.md", "hf://"
CONFIGS = ("cases", "dialogues", "preferences", "prompts", "annotations")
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
    split: Split | None = None
    """Version 1 did not record it."""


def our_files(folder: Path) -> list[str]:
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(filter(OURS.fullmatch, paths))


def read_export(folder: Path) -> Export:
    return read_stamped(folder / MARKER, "export", FORMAT_VERSION, Export.model_validate)


def rule_of(folder: Path) -> Split:
    """Version 1 went by the instruction, and gave the share only on its card."""
    if split := read_export(folder).split:
        return split
    shares = re.findall(r"--test-share (\d[\d.e-]*)", read_text(folder / CARD) if (folder / CARD).exists() else "")
    return Split(by="instruction", test_share=float(shares[-1])) if shares else Split(by="instruction")


def split_in(folder: Path) -> Split | None:
    """The rule that a later export must follow. None if there is no export here, or it has no test rows."""
    has_test_rows = (folder / MARKER).exists() and any("test" in rows for rows in read_export(folder).rows.values())
    return rule_of(folder) if has_test_rows else None
