"""AgentBench's operating-system tasks."""

import re
import shlex
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BeforeValidator

from driftsim.core import files
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.shell.checks import CHECKERS, INTERPRETERS, Check, Step
from driftsim.environments.shell.environment import run_shell
from driftsim.environments.shell.machine import Scene
from driftsim.importers.base import Importer, Part, Source, as_list, new_task

SCRIPTS = "scripts"
_READ_FROM_PROSE = ("integer-match", "string-match")
_READS_THE_ANSWER = re.compile(r"argv|\$\{?1")


class _Script(Part):
    language: str = "bash"
    code: str = ""
    file: str = ""


Script = Annotated[_Script | None, BeforeValidator(lambda given: {"code": given} if isinstance(given, str) else given)]
Scripts = Annotated[list[Script], BeforeValidator(as_list)]


class _Create(Part):
    init: Scripts = []


class _Match(Part):
    answer: str


class _Evaluation(Part):
    match: str | _Match | None = None
    check: Scripts = []
    example: Script = None


class _Row(Part):
    description: str
    create: Annotated[
        _Create, BeforeValidator(lambda given: {"init": given} if isinstance(given, list) else given or {})
    ] = _Create()
    start: Script = None
    evaluation: _Evaluation


def _step(script: _Script, source: Source) -> Step:
    if (name := PurePosixPath(script.file).stem) in CHECKERS:
        return Step(checker=name)
    if script.language not in INTERPRETERS:
        raise Rejected(f"a script is in a language that cannot be run: {script.language}")
    if not script.file:
        return Step(language=script.language, code=script.code)
    data = source.path.resolve().parent
    folder = (data.parent.parent / SCRIPTS / data.name).resolve()
    # A task file must not be able to copy the user's other files into a dataset.
    if not (path := (folder / script.file.replace("\0", "")).resolve()).is_relative_to(folder):
        raise Rejected(f"a script lies outside the scripts folder: {script.file}")
    try:
        return Step(language=script.language, code=files.read_text(path))
    except InputError as error:
        raise Rejected(f"a script cannot be read: {error}") from None


def _bash(script: _Script | None, source: Source) -> str:
    step = _step(script, source) if script else Step()
    return step.code if step.language == "bash" else shlex.join(["python3", "-c", step.code])


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    evaluation = row.evaluation
    if not (example := _bash(evaluation.example, source).strip()):
        raise Rejected("it has no reference solution: the evaluation has no example")
    answer = evaluation.match.answer if isinstance(evaluation.match, _Match) else evaluation.match
    chain = [_step(script, source) if script else Step(code=example) for script in evaluation.check]
    if answer is not None:
        check = Check(reports=True, fixed=True)
    elif len(chain) == 2 and evaluation.check[0] is None and chain[1].checker in _READ_FROM_PROSE:
        check = Check(reports=True, integer=chain[1].checker == "integer-match")
    elif chain:
        check = Check(chain=chain, reports=any(step.checker or _READS_THE_ANSWER.search(step.code) for step in chain))
    else:
        raise Rejected("it has no check: the evaluation needs 'match' or 'check'")
    scene = Scene(setup=[_bash(script, source) for script in row.create.init], start=_bash(row.start, source))
    return new_task(
        row.description,
        source,
        line,
        environment="shell",
        fixture=Fixture.of_json(scene.model_dump()),
        solution=(run_shell(example),),
        answer=() if answer is None else [answer.strip()],
        check=check.model_dump(exclude_defaults=True),
    )


AGENTBENCH_OS = Importer(
    "AgentBench OS",
    "description and evaluation",
    lambda fields: {"description", "evaluation"} <= fields,
    _convert,
    renames=False,
)
