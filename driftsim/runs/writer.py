"""Writing a run folder, so that a run that is cut off at any moment can be resumed."""

import json
import platform
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from filelock import FileLock, Timeout

from driftsim.core import writing
from driftsim.core.episodes import RETRIED, Episode, OwnCall, PaidCall
from driftsim.core.errors import InputError
from driftsim.core.records import Case, Fixture, Rejection, Task
from driftsim.runs import folder as layout


class EpisodeRow(NamedTuple):
    """An episode that is JSON already, so that whoever played it has done that work too."""

    id: str
    json: str

    def model_dump_json(self) -> str:
        return self.json


Row = Task | Case | Rejection | Episode | EpisodeRow | PaidCall | OwnCall
_FILES = {
    Task: layout.TASKS,
    Case: layout.CASES,
    Rejection: layout.REJECTED,
    Episode: layout.EPISODES,
    EpisodeRow: layout.EPISODES,
    PaidCall: layout.CALLS,
    OwnCall: layout.OWN_CALLS,
}


def _shown(setting: Any) -> str:
    return str(setting.get("model") or ", ".join(setting) if isinstance(setting, dict) else setting)


def _differences(old: Any, new: Any, name: str) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return [found for key in new for found in _differences(old[key], new[key], f"{name} {key}")]
    if old == new:
        return []
    return [f"{name} was {_shown(old)} and is now {_shown(new)}"]


def differences(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """In the settings that both have."""
    return [found for key in old if key in new for found in _differences(old[key], new[key], key)]


def _mend_last_line(file: BinaryIO) -> None:
    """Finish or drop a last line that has no line end."""
    end, tail = file.seek(0), b""
    for line in file:
        end, tail = (end + len(line), b"") if line.endswith(b"\n") else (end, line)
    if tail:
        try:
            json.loads(tail)
            file.write(b"\n")
        except ValueError:
            file.truncate(end)
    file.flush()


class RunWriter:
    """The one writer of a run folder. It skips any row that the folder already has.

    `settings` are what decides the results. A folder that was started with other ones is refused.
    """

    def __init__(
        self, folder: Path, settings: dict[str, Any], *, fresh: bool = False, commands: Sequence[str] = ()
    ) -> None:
        self.folder, self._commands = folder, commands
        self._files: dict[str, BinaryIO] = {}
        self._done: dict[str, set[str]] = {}
        with ExitStack() as self._resources:
            try:
                self._own = writing.OwnFolder.claim(folder, layout.MANIFEST, layout.OURS)
                writing.check_free(folder / layout.REPORT, writing.is_signed)
                self._lock()
                self._prepare(settings, fresh)
                for name in layout.ROW_FILES:
                    self._open(name)
            except OSError as error:
                raise InputError(f"{folder}: cannot be used as a run folder: {error.strerror}") from None
            self._resources = self._resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def _lock(self) -> None:
        try:
            self._resources.enter_context(FileLock(self.folder / layout.LOCK, timeout=0, thread_local=False))
        except Timeout:
            raise InputError(f"{self.folder}: another driftsim process is writing to this folder") from None

    def _prepare(self, settings: dict[str, Any], fresh: bool) -> None:
        folder, old, planned = self.folder, {}, None
        if (folder / layout.MANIFEST).exists():
            manifest = layout.read_manifest(folder)
            old, planned = manifest["settings"], manifest.get("planned")
            # The first release did not record the versions of its parts.
            old = {"generator": "version 1", **old} if "generator" in settings else old
            if played := old.get(layout.DIALOGUE_SETTINGS):
                first = {"user": "version 1", "graders": "version 1", "scorers": "none", "weights": "default"}
                first |= {"tools": "simulated"}
                wanted = settings.get(layout.DIALOGUE_SETTINGS, {})
                played |= {key: value for key, value in first.items() if key in wanted and key not in played}
                for role in [key for key, value in played.items() if value == "rules" and wanted and key not in wanted]:
                    del played[role]  # It listed the roles of other studies too.
        if fresh:
            old = {}
            writing.remove_signed(folder / layout.REPORT)
            for name in self._own.files():
                if name in layout.ROW_FILES or (name != layout.MANIFEST and layout.is_a_fixture(folder / name)):
                    self._own.remove(name)
        # Settings that have not yet decided anything may change, as after a mistyped model name.
        empty = {name for name in layout.ROW_FILES if not any(layout.read_rows(folder / name))}
        if layout.EPISODES in empty:
            old.pop(layout.DIALOGUE_SETTINGS, None)
        if empty >= {layout.TASKS, layout.CASES, layout.REJECTED}:
            old = {}
        if changed := differences(old, settings):
            raise InputError(
                f"{folder}: this run cannot be resumed, because {'; '.join(changed)}. "
                "Choose another --out, or add --fresh to start over"
            )
        versions = {name: version(name) for name in ("driftsim", "sqlglot")}
        versions |= {"python": platform.python_version(), "sqlite": sqlite3.sqlite_version}
        self._manifest = {
            "format_version": layout.FORMAT_VERSION,
            "seed": settings["seed"],
            "settings": old | settings,
            "versions": versions,
            "commands": list(self._commands),
        }
        leaves_dialogues_alone = layout.DIALOGUE_SETTINGS in old.keys() - settings.keys()
        self.note_planned(planned if leaves_dialogues_alone else None)

    def note_planned(self, episodes: int | None) -> None:
        """None until it is known, so that a run that was cut off earlier still shows as unfinished."""
        manifest = self._manifest | {"planned": episodes}
        self._own.write(layout.MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")

    def _open(self, name: str) -> None:
        self._files[name] = self._resources.enter_context(self._own.open_log(name))
        _mend_last_line(self._files[name])
        done = self._done[name] = set()
        for _, row in layout.read_rows(self.folder / name):  # An id's last row is the one that counts.
            (done.discard if row.get("status") in RETRIED else done.add)(row["id"])

    def has(self, kind: type[Row], row_id: str) -> bool:
        return row_id in self._done[_FILES[kind]]

    def lacks(self, episode: str, *, even_if_cut_off: bool) -> bool:
        """Whether it is still to be played. One that was cut off after a tool of the user's own may have run is not."""
        return not self.has(Episode, episode) and (even_if_cut_off or not self.has(OwnCall, episode))

    def reopen(self, episodes: Iterable[str]) -> None:
        """Let later rows replace these errored ones."""
        self._done[layout.EPISODES].difference_update(episodes)

    def add(self, record: Row) -> None:
        name = _FILES[type(record)]
        if record.id not in self._done[name] or isinstance(record, PaidCall):
            if isinstance(record, Task) and record.fixture:
                self._store(record.fixture)
            self._files[name].write(record.model_dump_json().encode() + b"\n")
            self._files[name].flush()
            self._done[name].add(record.id)

    def _store(self, fixture: Fixture) -> None:
        if not (self.folder / (name := f"{layout.FIXTURES}/{fixture.name}")).exists():
            self._own.write(name, fixture.content)
