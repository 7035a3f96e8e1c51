"""The run folder on disk: its files, and reading them back."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from driftsim.core import writing
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError, describe_invalid
from driftsim.core.files import read_bytes
from driftsim.core.formats import read_stamped
from driftsim.core.records import Case, Fixture, Task

FORMAT_VERSION = 1
MANIFEST, FIXTURES, CACHE, REPORT = writing.RUN, "fixtures", "cache.sqlite", "report.html"
LOCK = ".driftsim.lock"
ROW_FILES = ("tasks.jsonl", "cases.jsonl", "rejected.jsonl", "episodes.jsonl", "calls.jsonl", "own_calls.jsonl")
TASKS, CASES, REJECTED, EPISODES, CALLS, OWN_CALLS = ROW_FILES
DIALOGUE_SETTINGS = "dialogues"
"""The key of the settings that decide episodes alone."""
FIXTURE_NAME = re.compile(r"[0-9a-f]{16}\.\w+")
OURS = re.compile("|".join([*map(re.escape, (MANIFEST, *ROW_FILES)), f"{FIXTURES}/{FIXTURE_NAME.pattern}"]))


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder}: not a run folder, since it has no {MANIFEST}")
    return read_stamped(path, "run", FORMAT_VERSION, lambda data: dict(data, settings={**data["settings"]}))


def study_of(folder: Path) -> str:
    """Empty if it holds no dialogues."""
    return str(read_manifest(folder)["settings"].get(DIALOGUE_SETTINGS, {}).get("study", ""))


def _rows(path: Path, lines: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        try:
            row = from_json(line) if line.strip() else None
            if row is not None and not isinstance(row["id"], str):
                raise TypeError
        except (ValueError, KeyError, TypeError):
            if not line.endswith(b"\n"):
                return
            raise InputError(f"{path}:{number}: the row is damaged. Remove the line to have it made again") from None
        if row is not None:
            yield number, row


def read_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row with its line. A last line that was cut off while it was being written is left out."""
    if path.exists():
        with path.open("rb") as lines:
            yield from _rows(path, enumerate(lines, 1))


def is_a_fixture(path: Path) -> bool:
    return Fixture.of(read_bytes(path), path.suffix).name == path.name


def fixture_reader(folder: Path, *, remembers: int | None) -> Callable[[str], Fixture]:
    """A fixture must match the hash in its name, so that a folder cannot pass another file off as one."""

    def read(name: str) -> Fixture:
        path = folder / FIXTURES / Path(name).name
        if (fixture := Fixture.of(read_bytes(path), path.suffix)).name != path.name:
            raise InputError(f"{path}: it has been changed, since it no longer matches the hash in its name")
        return fixture

    return lru_cache(remembers)(read)


def task_from(row: Any, read_fixture: Callable[[str], Fixture], where: str) -> Task:
    try:
        return Task.model_validate(row | {"fixture": read_fixture(row["fixture"]["name"]) if row["fixture"] else None})
    except (KeyError, TypeError):
        raise InputError(f"{where}: field 'fixture' is missing or malformed") from None
    except ValidationError as error:
        raise InputError(f"{where}: {describe_invalid(error)}") from None


def each_task(folder: Path, *, remembers: int | None = 8) -> Iterator[Task]:
    """`remembers` is how many fixtures are kept in memory for later tasks to share."""
    read_fixture = fixture_reader(folder, remembers=remembers)
    return (task_from(row, read_fixture, f"{folder / TASKS}:{line}") for line, row in read_rows(folder / TASKS))


def read_cases(folder: Path) -> Iterator[Case]:
    tasks = {task.id: task for task in each_task(folder, remembers=None)}
    for line, row in read_rows(folder / CASES):
        # A task's row is written after its cases, so cases without one belong to work that was cut off.
        if task := tasks.get(str(row.get("task_id"))):
            try:
                yield Case.model_validate(row | {"task": task})
            except ValidationError as error:
                raise InputError(f"{folder / CASES}:{line}: {describe_invalid(error)}") from None


class EpisodeReader:
    """Gives each episode once, while the file grows. A later row with the same id replaces an errored one."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lines, self._bytes = folder / EPISODES, 0, 0
        self._errored: dict[str, Episode] = {}

    def _new_lines(self) -> Iterator[tuple[int, bytes]]:
        if self._path.exists():
            with self._path.open("rb") as lines:
                lines.seek(self._bytes)
                for line in lines:
                    self._lines, self._bytes = self._lines + 1, self._bytes + len(line)
                    yield self._lines, line

    def so_far(self) -> Iterator[Episode]:
        """The scored ones that are new since the last time."""
        for line, row in _rows(self._path, self._new_lines()):
            try:
                episode = Episode.model_validate(row)
            except ValidationError as error:
                raise InputError(f"{self._path}:{line}: {describe_invalid(error)}") from None
            self._errored.pop(episode.id, None)
            if episode.status != "scored":
                self._errored[episode.id] = episode
            else:
                yield episode

    def rest(self) -> Iterator[Episode]:
        yield from self.so_far()
        yield from self._errored.values()


def read_episodes(folder: Path) -> Iterator[Episode]:
    return EpisodeReader(folder).rest()
