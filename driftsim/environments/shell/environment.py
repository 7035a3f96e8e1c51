"""One episode's sandbox, and the tool that reaches it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from posixpath import basename
from typing import NamedTuple

from driftsim.core.records import Call, Task
from driftsim.environments.answers.key import AnswerKey, key_of
from driftsim.environments.base import Environment, Result, function_schema, misfit
from driftsim.environments.shell.checks import Check, chain_passes
from driftsim.environments.shell.machine import Entry, Machine, Scene, without_scratch
from driftsim.environments.shell.sandbox import Output

MAX_COMMAND_CHARACTERS = 100_000
TOOLS = [
    function_schema(
        "run_shell", "Run bash in a Linux shell that keeps its folder and variables.", command="The command."
    )
]

_NOTES = re.compile(r"(?:^|\n)\[(?:stderr|exit status \d+|no output|sandbox: .*)\](?:\n|$)")
_FAILURE = re.compile(r"No such file or directory|command not found|Is a directory|syntax error|missing \w* ?operand")
_OPPOSITES: dict[tuple[str, ...], list[str]] = {("yes",): ["no"], ("no",): ["yes"]}


class Reference(NamedTuple):
    """What a solution does on a fresh machine."""

    found: tuple[str, ...]
    changes: dict[str, Entry | None]


def run_shell(command: str) -> Call:
    return Call(tool="run_shell", arguments={"command": command})


def values_in(result: str) -> list[str]:
    return [line.strip() for line in _NOTES.split(result, maxsplit=1)[0].split("\n") if line.strip()]


def _result(output: Output) -> Result:
    parts = [output.out.rstrip("\n")] if output.out.strip() else []
    if output.status:
        parts.append(f"[exit status {output.status}]")
    if output.errors.strip():
        parts.append(f"[stderr]\n{output.errors.rstrip()}")
    if output.note:
        parts.append(f"[sandbox: {output.note}]")
    # A pipeline hides its first command's status, and grep's 1 only means that it found nothing.
    failed = (output.status or 0) > 1 or bool(_FAILURE.search(output.errors)) or "stopped" in output.note
    return Result("\n".join(parts) or "[no output]", error=failed, matched=int(not failed))


class ShellEnvironment(Environment):
    tools = TOOLS

    def __init__(self, scene: Scene, reference: Callable[[Task], Reference]) -> None:
        self._scene, self._reference = scene, reference
        self._machine: Machine | None = None

    @property
    def machine(self) -> Machine:
        """Started when it is first needed."""
        self._machine = self._machine or Machine(self._scene)
        return self._machine

    def call(self, call: Call) -> Result:
        if problem := misfit(call, TOOLS):
            return problem
        if len(command := call.arguments["command"]) > MAX_COMMAND_CHARACTERS:
            return Result(f"Error: the command is longer than {MAX_COMMAND_CHARACTERS:,} characters", error=True)
        return _result(self.machine.command(command))

    def _as_people_say_it(self, lines: Sequence[str]) -> tuple[list[str], list[str]]:
        """The answer and its rivals. "3 app.log" from `wc` is 3, and a file may go by its name if that is unique."""
        if len(lines) == 1 and (counted := re.fullmatch(r"(\d[\d.]*[KMG]?)\s+\S*[./_]\S*", lines[0])):
            return [counted[1]], []
        if not all(re.search(r"[./].*[a-zA-Z]", line) for line in lines):
            return list(lines), []
        paths = [path for path in self.machine.first_files if not path.startswith("/etc")]

        def name_of(line: str) -> str:
            top, name = line.removeprefix("./").split("/")[0], basename(line)
            namesakes = [path for path in paths if basename(path) == name and f"/{top}/" in path]
            return name if top and len(namesakes) == 1 else line

        names, said = set(map(basename, paths)), {part for line in lines for part in line.split("/")}
        return list(map(name_of, lines)), [name for name in names - said if "." in name] if said & names else []

    def answer_keys(self, task: Task) -> Sequence[AnswerKey]:
        check = Check.model_validate(task.check)
        if task.answer is None and not (check.chain and check.reports):
            return ()
        lines = task.answer if check.fixed and task.answer else self._reference(task).found
        expected, rivals = self._as_people_say_it(lines)
        key = key_of(expected, _OPPOSITES.get(tuple(map(str.lower, expected))) or rivals)
        return [replace(key, check=partial(chain_passes, check.chain, machine=self.machine)) if check.chain else key]

    def grade(self, task: Task) -> bool:
        check = Check.model_validate(task.check)
        if check.chain:
            return bool(check.reports) or chain_passes(check.chain, "", self.machine)
        reference = self._reference(task)
        changes = self._machine.changes() if self._machine else {}
        if task.answer is None:
            return (
                without_scratch(changes, self.machine.first_files if changes else {}, reference.changes)
                == reference.changes
            )
        # A read may leave a script behind, and must not harm what was there.
        return all(path in reference.changes or path not in self.machine.first_files for path in changes)

    def close(self) -> None:
        if self._machine:
            self._machine.close()
