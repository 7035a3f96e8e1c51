"""An exported folder's files."""

import hashlib
import re
from pathlib import Path

from pydantic import Field

from driftsim.core import writing
from driftsim.core.files import decode, read_bytes
from driftsim.core.formats import read_stamped
from driftsim.core.records import Record
from driftsim.publishing.splits import Split
from driftsim.runs.folder import FIXTURE_NAME, FIXTURES

FORMAT_VERSION = 2
MARKER, CARD, HUB = writing.EXPORT, "README.md", "hf://"
CONFIGS = ("cases", "dialogues", "preferences", "prompts", "annotations")
_SHARD = rf"data/(?:{'|'.join(CONFIGS)})/(?:train|test)-\d{{5}}\.parquet"
OURS = re.compile(rf"{_SHARD}|{FIXTURES}/{FIXTURE_NAME.pattern}|{MARKER}|{CARD}")
"""The paths that an export may write."""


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
    license: str | None = None
    """If one was given."""
    files: dict[str, str] = Field(default_factory=dict)
    """Each data file's hash. Version 1 recorded none of these three."""

    def wrote(self, name: str) -> bool:
        return name not in (MARKER, CARD) and bool(OURS.fullmatch(name)) and (name in self.files or not self.files)

    def is_unchanged(self, name: str, path: Path) -> bool:
        return self.wrote(name) and self.files.get(name) in (None, hash_of(path))


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def our_files(folder: Path) -> list[str]:
    return writing.OwnFolder(folder, OURS).files()


def read_export(folder: Path) -> Export:
    return read_stamped(folder / MARKER, "export", FORMAT_VERSION, Export.model_validate)


def rule_of(folder: Path, export: Export) -> Split:
    """Version 1 went by the instruction, and gave the share only on its card."""
    if export.split:
        return export.split
    shares = re.findall(r"--test-share (\d[\d.e-]*)", card_in(folder))
    return Split(by="instruction", test_share=float(shares[-1])) if shares else Split(by="instruction")


def card_in(folder: Path) -> str:
    return decode(read_bytes(folder / CARD), folder / CARD) if (folder / CARD).exists() else ""


def export_in(folder: Path) -> Export | None:
    return read_export(folder) if (folder / MARKER).exists() else None


def split_in(folder: Path) -> Split | None:
    """The rule that a later export must follow. None if there is no export here, or it has no test rows."""
    export = export_in(folder)
    return rule_of(folder, export) if export and any("test" in rows for rows in export.rows.values()) else None
