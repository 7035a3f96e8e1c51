"""A sandbox that a task has set up, and the state of its files."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pydantic import BaseModel

from driftsim.core.errors import Rejected
from driftsim.environments.shell.sandbox import Output, Sandbox

SETUP_SECONDS = 30.0
MAX_COMPARED_BYTES = 16 * 2**20
"""Of a larger file, only the size is compared."""

# What the setup exports is part of the scene, so it is handed to the agent's shell.
_SETUP = 'exec 5>&1 >/dev/null; trap "export -p >&5" EXIT; eval "set --; $1"'
_OWN_VARIABLES = re.compile(r"(?m)^declare -x (?:OLDPWD|PWD|SHLVL)\b.*\n")
_LISTING = (
    *("find", "/", "-xdev", "-mindepth", "1", "-printf", r"%y %m %s %p\0%l\0"),
    *("-type", "f", "-size", f"-{MAX_COMPARED_BYTES}c", "-exec", "md5sum", "-z", "{}", "+"),
)
MAX_ARCHIVES = 20
_ARCHIVE = re.compile(r"\.(?:tar|tgz|gz)$")
_UNPACKED = (
    'if tar -tf "$1" >/dev/null; then tar -xf "$1" --to-command=\'echo "${TAR_FILENAME#./} $(md5sum)"\' | sort; '
    'else zcat -f "$1"; fi | md5sum'
)
_ENTRY = re.compile(r"(?s)(?<![^\0])(\w) ([0-7]+) (\d+) (/[^\0]*)\0([^\0]*)\0")
_CHECKSUM = re.compile(r"(?s)([0-9a-f]{32})  (/[^\0]*)\0")


class Scene(BaseModel):
    """A shell task's fixture."""

    setup: list[str] = []
    """Scripts that run in turn, each in a shell of its own."""
    start: str = ""
    """A script that runs in the agent's shell."""


class Entry(NamedTuple):
    kind: str
    mode: str
    content: str


Files = dict[str, Entry]
Changes = dict[str, Entry | None]


class Machine:
    def __init__(self, scene: Scene) -> None:
        """Raises `Rejected` if the scene cannot be set up."""
        self._sandbox = Sandbox()
        self.close, self.script = self._sandbox.close, self._sandbox.script
        self._start, self._started = "", False
        for script in scene.setup:
            done = self.script("bash", "-c", _SETUP, "bash", script, seconds=SETUP_SECONDS)
            if done.status in (None, 137):
                self.close()
                raise Rejected(f"the setup does not finish: it has {SETUP_SECONDS:g} seconds")
            self._start += _OWN_VARIABLES.sub("", done.out)
        self._start += scene.start
        if scene.start:
            self._enter()
        self.first_files = self.files()

    def _enter(self) -> None:
        if self._start.strip() and not self._started:
            self._sandbox.command(self._start)
        self._started = True

    def command(self, text: str) -> Output:
        self._enter()
        output = self._sandbox.command(text)
        self._started = "new one" not in output.note
        return output

    def files(self) -> Files:
        listing = self._sandbox.read_only(*_LISTING)
        if listing.status is None:
            return {}
        sums = {path: checksum for checksum, path in _CHECKSUM.findall(listing.out)}
        # An archive holds the time at which it was made, so its contents stand for it.
        for path in [path for path in sums if _ARCHIVE.search(path)][:MAX_ARCHIVES]:
            sums[path] = self._sandbox.read_only("bash", "-c", _UNPACKED, "bash", path).out
        return {
            path: Entry(kind, mode, {"f": sums.get(path, size), "l": link}.get(kind, ""))
            for kind, mode, size, path, link in _ENTRY.findall(listing.out)
        }

    def changes(self) -> Changes:
        """What differs from the start."""
        before, after = self.first_files, self.files()
        return {path: after.get(path) for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def without_scratch(changes: Changes, before: Files, wanted: Collection[str] = ()) -> Changes:
    """New files under /tmp are scratch work, unless they are what was wanted."""
    return {path: now for path, now in changes.items() if path in before or path in wanted or path[:5] != "/tmp/"}
