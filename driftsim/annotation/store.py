"""A sample's folder: the blind items, the key that is kept apart, and the labels."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from driftsim.annotation.questions import Question
from driftsim.core import files, writing
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.formats import read_stamped
from driftsim.core.records import Record

FORMAT_VERSION = 1
IN_A_RUN, SAMPLE, KEY_FILE, LABELS, FOR_RATERS = "annotation", writing.SAMPLE, "key.json", "labels", "for-raters"
LOG = "labels.jsonl"
OURS = re.compile(rf"{SAMPLE}|{KEY_FILE}|{LOG}|{FOR_RATERS}/(?:ratings|label-studio-\w+)\.\w+")
KEY, MODEL = "the key", "model: "
"""The key's name as a rater, and how a model's name starts."""

Wording = Literal["rules", "model"]


class Item(Record):
    id: str
    turns: tuple[tuple[str, str], ...]

    @property
    def text(self) -> str:
        return "\n".join(f"{speaker}: {text}" for speaker, text in self.turns)


class Sample(Record):
    """All that a rater may see."""

    format_version: int = FORMAT_VERSION
    id: str
    questions: tuple[Question, ...]
    items: tuple[Item, ...]


class Key(Record):
    wording: Wording | None
    """Of the user's turns. None where the items have none."""
    seed: int
    episodes: dict[str, str]
    answers: dict[str, dict[str, str]]
    """Both by item. The answers are then by question."""


class Label(Record):
    rater: str
    item: str
    question: str
    label: str | None
    """None takes an earlier one back."""


def sample_folder(path: Path) -> Path | None:
    """The folder itself, or the sample in a run."""
    return next((folder for folder in (path, path / IN_A_RUN) if (folder / SAMPLE).is_file()), None)


def read_sample(path: Path) -> tuple[Path, Sample]:
    if (folder := sample_folder(path)) is None:
        raise InputError(f"{path}: it holds no sample. Make one with `driftsim annotate sample`")
    return folder, read_stamped(folder / SAMPLE, "sample", FORMAT_VERSION, Sample.model_validate)


def read_key(folder: Path) -> Key | None:
    """None if it has been put away."""
    try:
        return Key.model_validate_json(files.read_text(folder / KEY_FILE)) if (folder / KEY_FILE).exists() else None
    except ValidationError as error:
        raise InputError(f"{folder / KEY_FILE}: {describe_invalid(error)}") from None


def _logged(path: Path) -> Iterator[Label]:
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            yield Label.model_validate_json(line)
        except ValidationError as error:
            # What a crash cut short was never reported as saved.
            if line.strip() and not (
                b'{"rater":"'.startswith(line[:10]) and error.errors()[0]["type"] == "json_invalid"
            ):
                raise InputError(f"{path}:{number}: {describe_invalid(error)}") from None


def read_labels(folder: Path) -> list[Label]:
    """A later label replaces an earlier one."""
    latest = {(label.rater, label.item, label.question): label for label in _logged(folder / LOG)}
    return [label for label in latest.values() if label.label is not None]


def save_label(folder: Path, label: Label) -> None:
    """It is on the disk when this returns. Several processes may append at once."""
    with writing.OwnFolder(folder, OURS).open_log(LOG) as log:
        torn = log.seek(0, os.SEEK_END) and log.seek(-1, os.SEEK_END) >= 0 and log.read(1) != b"\n"
        log.write(b"\n" * bool(torn) + label.model_dump_json().encode() + b"\n")
        log.flush()
        os.fsync(log.fileno())
