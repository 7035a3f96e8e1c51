"""The shell backend: it opens sandboxes, and reads and edits shell solutions."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, lru_cache
from itertools import islice

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Change, Fixture, Frame, Slot, Solution, Task, named_apart
from driftsim.environments.backend import Backend
from driftsim.environments.base import Conditions
from driftsim.environments.claims import Claims
from driftsim.environments.editing import Records
from driftsim.environments.shell import bubblewrap, decoys, file_times, risk
from driftsim.environments.shell.checks import CHECKERS, Check
from driftsim.environments.shell.claims import shell_claims
from driftsim.environments.shell.environment import TOOLS, Reference, ShellEnvironment, run_shell, values_in
from driftsim.environments.shell.machine import Files, Machine, Scene, without_scratch
from driftsim.environments.shell.places import Place, places
from driftsim.text import english, values

REPEATS, REPEATS_IF_RANDOM = 2, 8
"""How many more fresh machines must give the same outcome."""

_BY_CHANCE = re.compile(r"RANDOM|random|shuf|mktemp|rand\(")
_NAMING = {
    "directory": ("directory", "folder", "name of the directory"),
    "file": ("file", "file", "name of the file"),
    "extension": ("extension", "extension", "file extension"),
    "word": ("word", "keyword", "word to search for"),
    "number": ("number", "number", "number meant"),
    "name": ("name", "name", "new name"),
    "mode": ("permissions", "mode", "permissions to set"),
    "text": ("text", "text", "text to write"),
}
"""For each kind of place: its label, another word for it, and its description."""


def _script(task: Task) -> str:
    return str(task.solution[0].arguments["command"])


def _written_forms(path: str) -> tuple[str, ...]:
    parts = path.strip("/").split("/")
    tails = ["/".join(parts[at:]) for at in range(len(parts) - 1)]
    from_home = [f"~{path.removeprefix(bubblewrap.HOME)}"] if path.startswith(f"{bubblewrap.HOME}/") else []
    return (path, *from_home, *tails)


def _slot(group: list[Place], *, reads: bool) -> Slot:
    place = group[0]
    label, entity, description = _NAMING[place.kind]
    return Slot(
        name=place.kind,
        description=description,
        role="value" if place.kind in ("name", "mode", "text", "number") else "target",
        value=place.value,
        type=values.type_of(place.value),
        place=f"{place.kind} {place.path or place.value}",
        spellings=_written_forms(place.path) if place.path else (),
        label=label,
        entity=entity,
        # Without its extension, "count the .txt files" is simply another request.
        required=place.kind not in ("extension", "number"),
        # "Text files" are .txt files, whatever else the instruction says.
        implied=place.kind == "extension" and reads,
    )


def _edit(place: Place, change: Change) -> str:
    if change.kind == "drop":
        return "." if place.path else ".*" if place.kind == "extension" else "" if place.quoted else "''"
    if change.kind != "set":
        raise Rejected("does not fit the task: a script's values can only be changed or left out")
    if values.key(change.value) in map(values.key, change.slot.forms):
        return place.value
    if place.quoted and re.search(r"['\"$`\\]", change.value):
        raise Rejected("does not fit the task: the value cannot stand inside quotes")
    return change.value if place.quoted else shlex.quote(change.value)


class ShellBackend(Backend):
    tools = TOOLS
    slow = True

    def __init__(self, fixture: Fixture) -> None:
        bubblewrap.require()
        self._scene = Scene.model_validate_json(fixture.content)
        self._remembered = lru_cache(maxsize=256)(lambda script: self._run(script, self._scene))

    @cached_property
    def _files(self) -> Files:
        with closing(Machine(self._scene)) as machine:
            return machine.first_files

    def _reference(self, task: Task) -> Reference:
        return self._remembered(_script(task))

    def _run(self, script: str, scene: Scene, *, reverse_times: bool | None = None) -> Reference:
        with closing(ShellEnvironment(scene, self._reference)) as environment:
            if reverse_times is not None:
                file_times.order_by_name(environment.machine, reverse=reverse_times)
            found, changes = tuple(values_in(environment.call(run_shell(script)).text)), environment.machine.changes()
            lasting = without_scratch(changes, environment.machine.first_files)
            return Reference(found, lasting if lasting or found else changes)

    def open(self, conditions: Conditions) -> ShellEnvironment:
        return ShellEnvironment(self._scene, self._reference)

    def is_risky(self, call: Call) -> bool:
        command = call.arguments.get("command")
        return call.tool == "run_shell" and isinstance(command, str) and risk.is_risky(command)

    def claims(self, call: Call) -> Claims:
        return shell_claims(str(call.arguments.get("command")))

    def values_in(self, result: str) -> list[str]:
        return values_in(result)

    def _reports(self, task: Task) -> bool:
        stated = Check.model_validate(task.check).reports
        return not self._reference(task).changes if stated is None else stated

    def _same_again(self, task: Task, scene: Scene, repeats: int = REPEATS) -> bool:
        """Of any two files that were written together, each is the newer on some machine."""
        first, reports = self._reference(task), self._reports(task)
        others = (self._run(_script(task), scene, reverse_times=bool(count % 2)) for count in range(repeats))
        return all(first.found == again.found if reports else first.changes == again.changes for again in others)

    def prepared(self, task: Task, seed: int) -> Task:
        by_chance = _BY_CHANCE.search("".join([*self._scene.setup, self._scene.start]))
        if not self._same_again(task, self._scene, REPEATS_IF_RANDOM if by_chance else REPEATS):
            raise Rejected(
                "the outcome is random: it differs from one fresh machine to the next, or depends on which of the "
                "files that the setup writes at once is newer (`touch -d` gives each a time)"
            )
        check, found = Check.model_validate(task.check), "\n".join(self._reference(task).found)
        if self._reports(task) and found == "0":
            raise Rejected("the answer is 0: an agent that looks in the wrong place would pass")
        if check.integer and found and not CHECKERS["integer-match"](found, found):
            raise Rejected(f"the solution fails its own check: it prints {found[:60]!r}, which is no integer")
        scene = self._scene
        for path in dict.fromkeys(place.path for place in self._places(task) if place.path):
            if len(decoys.siblings(path, self._files)) < 2 and not check.chain:
                names = list(islice(decoys.unused_names(path, self._files, task.instruction, seed), 2))
                wider = scene.model_copy(update={"setup": [*scene.setup, decoys.script(path, names)]})
                scene = wider if self._same_again(task, wider) else scene
        return task.model_copy(update={"fixture": Fixture.of_json(scene.model_dump())})

    def _places(self, task: Task) -> list[Place]:
        return list(places(_script(task), self._files, task.instruction))

    def _groups(self, task: Task) -> dict[str, list[Place]]:
        groups: dict[str, list[Place]] = {}
        for place in self._places(task):
            groups.setdefault(f"{place.kind} {place.path or place.value}", []).append(place)
        return groups

    def frame(self, task: Task) -> Frame:
        reports, changes = self._reports(task), self._reference(task).changes
        slots = named_apart(_slot(group, reads=reports) for group in self._groups(task).values())
        action = "read" if reports else "request" if any(changes.values()) else "delete"
        return Frame(action=action, slots=slots, reports=reports)

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        script, groups = _script(task).encode(), self._groups(task) if changes else {}
        edits = [(place, _edit(place, change)) for change in changes for place in groups.get(change.slot.place, ())]
        for place, text in sorted(edits, key=lambda edit: -edit[0].start):
            script = script[: place.start] + text.encode() + script[place.end :]
        return (run_shell(script.decode()),)

    def vouches_for(self, task: Task, slot: Slot) -> bool:
        """A folder that the instruction describes, or that lies on the way to one that it names, can be found."""
        return slot.label in ("directory", "file") or (slot.label == "word" and slot.value in self._words)

    @cached_property
    def _words(self) -> Counter[str]:
        """The words in the scene's own files."""
        paths = [path for path, entry in sorted(self._files.items()) if entry.kind == "f" and path[:5] != "/etc/"]
        with closing(Machine(self._scene)) as machine:
            text = machine.script("head", "-q", "-c", "20000", *paths[:200]).out if paths else ""
        return Counter(re.findall(r"[A-Za-z]\w{2,}", text))

    def known(self, task: Task, slot: Slot) -> list[str]:
        kind, _, path = slot.place.partition(" ")
        if kind in ("directory", "file"):
            return [slot.value, *decoys.siblings(path, self._files)]
        if kind == "extension":
            return sorted({posixpath.splitext(path)[1] for path in self._files} - {""})
        return []

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        if slot.label == "word":
            common = (word for word, _ in self._words.most_common(30) if word.lower() not in english.FUNCTION_WORDS)
            return [word for word in common if values.key(word) != values.key(slot.value)][:4]
        if slot.type == "number":
            return [mode for mode in ("600", "644", "755") if mode != slot.value] if slot.name == "mode" else []
        used = {other.value for other in task.frame.slots}
        return [name for name in self.known(task, slot) if name not in used]

    def records(self, task: Task, slot: Slot) -> Records:
        kind, _, path = slot.place.partition(" ")
        if kind not in ("directory", "file"):
            return Records()
        # The system's own folders are known to everyone, so nobody would get one wrong or chat about it.
        if posixpath.dirname(path) == "/" and slot.value in ("etc", "home", "proc", "root", "tmp", "usr", "var"):
            return Records()
        others = [{slot.label: name} for name in self.rivals(task, slot)]
        missing = islice(decoys.unused_names(path, self._files, task.instruction, task.id), 3)
        return Records([], others, slot.label, list(missing))

    def inspection(self, task: Task, slots: Sequence[Slot]) -> Solution:
        paths = [slot.place.partition(" ")[2] for slot in slots if slot.label in ("directory", "file")]
        folders = dict.fromkeys([bubblewrap.HOME, *map(posixpath.dirname, paths)])
        return (run_shell(f"ls -A {shlex.join(folders)}"),)
