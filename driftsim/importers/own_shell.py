"""A user's own shell tasks: an instruction, its command and the script that sets the machine up."""

from typing import Any

from driftsim.core.errors import Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.shell.checks import Check
from driftsim.environments.shell.environment import run_shell
from driftsim.environments.shell.machine import Scene
from driftsim.importers.base import Importer, OwnRow, Source, Texts, new_task


class _Row(OwnRow):
    command: str
    setup: Texts = []
    start: str = ""


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    if not row.command.strip():
        raise Rejected("the solution is blank")
    return new_task(
        row.instruction,
        source,
        line,
        environment="shell",
        fixture=Fixture.of_json(Scene(setup=row.setup, start=row.start).model_dump()),
        solution=(run_shell(row.command.strip()),),
        answer=row.answer,
        check=Check(reports=True if row.answer else None, fixed=bool(row.answer)).model_dump(exclude_defaults=True),
        system=row.system,
        facts=row.facts,
    )


OWN_SHELL = Importer("shell", "instruction and command", lambda fields: {"instruction", "command"} <= fields, _convert)
