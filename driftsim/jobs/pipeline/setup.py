"""Everything that a job needs, loaded and checked before any work is done."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from driftsim.agents.base import Agent
from driftsim.agents.model_agent import model_agent
from driftsim.agents.own_agent import own_agent
from driftsim.agents.registry import kind_of
from driftsim.core.errors import InputError, Rejected
from driftsim.core.files import read_text
from driftsim.core.own_code import load_object, module_of, source_digest
from driftsim.core.records import Case, Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.dialogue.plans import Plan
from driftsim.environments.base import Backend
from driftsim.environments.registry import backend_of
from driftsim.jobs.pipeline.inputs import Inputs
from driftsim.jobs.pipeline.options import FilePath, Options
from driftsim.jobs.studies import STUDIES
from driftsim.models.model import Model
from driftsim.models.pool import Calls, Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import role_settings
from driftsim.personas.persona import Persona, load_persona
from driftsim.scoring.rubric import Rubric
from driftsim.simulator.engine import UserModels
from driftsim.studies.rise.metrics import METRICS


def _personas(options: Options) -> list[Persona]:
    cast: dict[str, Persona] = {}
    for persona in map(load_persona, options.personas):
        if cast.setdefault(persona.name, persona) != persona:
            raise InputError(f"two different personas are named '{persona.name}'. Change `name` in one file")
    return list(cast.values())


def _one_of_each_kind(tasks: list[Task]) -> list[Backend]:
    """Building them refuses at once what cannot run here, such as a shell with no sandbox."""
    kinds = []
    for task in {task.environment: task for task in tasks}.values():
        with suppress(Rejected):
            kinds.append(backend_of(task))
    return kinds


def name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _system_prompt(given: str | Path | None) -> str | None:
    is_text = isinstance(given, str) and len(given.split()) > 1 and not os.path.isfile(given)  # noqa: PTH113
    return None if given is None else str(given) if is_text else read_text(Path(given)).strip()


def pool_for(options: Options, notices: list[str]) -> Pool:
    limits = Limits(
        options.concurrency, options.requests_per_minute, options.timeout, options.max_calls, options.max_cost
    )
    return Pool(limits, notify=notices.append)


def rubric_for(options: Options) -> Rubric:
    rubric = Rubric.of(options.scorers, options.weights)
    if taken := rubric.scorers.keys() & METRICS.keys():
        raise InputError(f"the scorer '{min(taken)}' has the name of a built-in metric. Rename it")
    return rubric


def _needs_a_judge(task: Task) -> bool:
    """It has no reference arguments, or may turn out to be a read."""
    return task.graded_by == "tool_choice" or (bool(task.solution) and task.environment not in ("service", "records"))


class Setup:
    def __init__(
        self, source: FilePath | Inputs | None, options: Options, study: str | None, *, calls: Calls | None = None
    ) -> None:
        """With no `study`, the job stops once the cases are written. A worker gives `calls` in place of the pool."""
        self.options, self.study = options, study
        self.kind = STUDIES[study]
        self.notices: list[str] = []
        self.pool, self.rubric = pool_for(options, self.notices), rubric_for(options)
        self._calls = calls or self.pool
        self.models: list[Model] = []
        self.sources: dict[str, str] = {}
        """The hash of each own agent's file."""
        self.prompts, self._roles = Prompts(options.prompts), role_settings(options.model, options.roles)
        self.system_prompt = _system_prompt(options.system_prompt)
        self.personas = _personas(options)
        self.agents = [self._agent("agent", agent) for agent in dict.fromkeys(options.agents if study else ())]
        if self.system_prompt and not self.models:
            raise InputError("a system prompt is for a model agent, and no agent here is a model")
        self.oracles = [self._agent("oracle", name) for name in dict.fromkeys(options.oracle_models)]
        self.oracle_min = options.oracle_min or len(self.oracles) // 2 + 1
        if options.oracle_min and options.oracle_min > len(self.oracles):
            raise InputError(f"{options.oracle_min} oracle models must solve a task, but {len(self.oracles)} are named")

        self.inputs = source if isinstance(source, Inputs) else self.kind.read(source, options)
        self.notices += filter(None, [self.inputs.credit])
        self.frames, self.faults = (None, None) if self.inputs.cases else (self._role("frames"), self._role("faults"))
        if options.variants > 1 and not self.faults:
            raise InputError("variants need a model to write them. Give one for the faults role, or for all")
        kinds = _one_of_each_kind(self.inputs.tasks)
        self.isolated = all(kind.isolated for kind in kinds)
        self.concurrency = options.concurrency if self.isolated else 1
        self.cast = DialogueModels()
        if study:
            self.cast = DialogueModels(
                UserModels(self._role("listener"), self._role("speaker")),
                self._role("service") if any(kind.makes_up_results for kind in kinds) else None,
                self._role("judge") if any(map(_needs_a_judge, self.inputs.tasks)) else None,
                self._role("guard") if options.guard else None,
                self._role("recheck") if study == "binding" else None,
            )
        if options.guard and options.risky and any(agent.own for agent in self.agents):
            self.notices.append("The guard cannot stop a tool that an agent runs itself. Wrap those with `Guard.wrap`.")

    def _model(self, role: str, name: str) -> Model:
        settings = self._roles["agent" if role == "oracle" else role]
        self.models.append(Model(role, ModelName.parse(name), settings, self.prompts, self._calls))
        return self.models[-1]

    def _role(self, role: str) -> Model | None:
        name = self._roles[role].model
        return self._model(role, name) if name else None

    def _own_agent(self, given: str | Callable[..., Any]) -> Agent:
        module = module_of(given) if isinstance(given, str) else inspect.getmodule(given)
        if isinstance(given, str):
            # Its folder is nobody else's business, and may change between a run and its resume.
            name, function = re.split(r"[/\\]", given)[-1], load_object(given)
        else:
            name, function = name_of(given), given
        if name in self.sources:
            raise InputError(f"two agents are named '{name}'. Rename a file or a function")
        self.sources[name] = source_digest(module)
        return own_agent(name, function, self.options.timeout)

    def _agent(self, role: str, name: str | Callable[..., Any]) -> Agent:
        if not isinstance(name, str) or (kind := kind_of(name, self.kind.references)) == "own":
            return self._own_agent(name)
        if kind == "scripted" and role == "oracle":
            raise InputError(f"'{name}' is a scripted reference, which reads the solution. An oracle must be a model")
        if kind == "scripted":
            return self.kind.references[name]
        return model_agent(self._model(role, name), self.notices.append, self.system_prompt)

    def plans(self, cases: Sequence[Case], on_own_call: Callable[[str], None] = lambda episode: None) -> Iterator[Plan]:
        assert self.study
        assert self.kind.plans
        given = self.options
        config = DialogueConfig(
            self.study,
            given.seed,
            self.cast,
            given.max_turns,
            given.noise,
            given.risky,
            given.guard,
            given.timeout,
            on_own_call,
            self.rubric,
        )
        choices = self.kind.choices(given, self.prompts)
        return self.kind.plans(cases, self.personas, self.agents, given.trials, config, **choices)
