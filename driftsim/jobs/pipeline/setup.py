"""Everything that a job needs, loaded and checked before any work is done."""

import inspect
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from driftsim.agents.base import Agent
from driftsim.agents.demonstrator import worded_by
from driftsim.agents.model_agent import model_agent
from driftsim.agents.own_agent import own_agent
from driftsim.agents.registry import added_agent, kind_of
from driftsim.core.errors import InputError, Rejected
from driftsim.core.files import read_text
from driftsim.core.own_code import load_object, module_of, source_digest
from driftsim.core.records import Task
from driftsim.core.remote import is_a_url
from driftsim.core.seeds import digest
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.model_roles import DialogueModels
from driftsim.environments.backend import Backend
from driftsim.environments.registry import backend_of
from driftsim.environments.service.mcp_client import is_a_server
from driftsim.jobs.options import FilePath
from driftsim.jobs.pipeline.inputs import Inputs, read_inputs
from driftsim.jobs.pipeline.make_cases import CaseMaker
from driftsim.jobs.pipeline.options import Dialogues, Options, Tasks
from driftsim.models.model import Model
from driftsim.models.pool import Calls
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.personas.persona import Persona, load_persona
from driftsim.perturbations.written import written_for
from driftsim.simulator.engine import UserModels
from driftsim.studies.protocol import Players, Study

ACTS_FOR_REAL = (
    "An agent behind a URL runs its own tools for real, on the records that these requests name, unless it uses "
    "the address in each request's X-Tool-Url header. Where its calls cannot be seen, safety is undefined."
)


def _check_real_tools(given: Dialogues, agents: Sequence[Agent], tasks: Sequence[Task]) -> None:
    if not is_a_server(given.real_tools):
        raise InputError("real_tools is an API's base URL, an MCP server's URL, or mcp:COMMAND")
    if any(agent.scripted for agent in agents):
        raise InputError("a scripted reference makes wrong calls on purpose, so it cannot have real tools")
    if given.noise or any(task.environment != "service" for task in tasks):
        raise InputError("real tools are for tasks whose tools are schemas, as from --tools, and take no --noise")


def _personas(given: Sequence[str | Path]) -> list[Persona]:
    cast: dict[str, Persona] = {}
    for persona in map(load_persona, given):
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


def _made_by(make: Callable[[str], Any], name: str) -> Any:
    try:
        return make(name.partition("://")[2])
    except Exception as error:
        raise InputError(f"the plug-in cannot make the agent '{name}': {error!r}") from error


def _system_prompt(given: str | Path | None) -> str | None:
    is_text = isinstance(given, str) and len(given.split()) > 1 and not os.path.isfile(given)  # noqa: PTH113
    return None if given is None else str(given) if is_text else read_text(Path(given)).strip()


def _needs_a_judge(task: Task) -> bool:
    """It has no reference arguments, or may turn out to be a read."""
    return task.graded_by == "tool_choice" or (task.has_a_reference and task.environment not in ("service", "records"))


class Setup:
    def __init__(
        self, study: Study, source: FilePath | Inputs | None, options: Options, *, calls: Calls | None = None
    ) -> None:
        """This imports the user's files. A worker gives `calls` in place of the pool."""
        self.study, self.options, given = study, options, options.dialogues
        self.notices, self.models = list[str](), list[Model]()
        self.sources: dict[str, str] = {}
        """The hash of each own agent's file."""
        self.pool, rubric = options.models.pool(self.notices), given.rubric()
        self._calls, self._roles = calls or self.pool, options.models.by_role()
        self._prompts, self.system_prompt = Prompts(options.models.prompts), _system_prompt(given.system_prompt)
        personas = _personas(given.personas)
        agents = [self._agent("agent", agent) for agent in dict.fromkeys(given.agents if study.plans else ())]
        if self.system_prompt and not any(agent.model for agent in agents):
            raise InputError("a system prompt is for a model agent, and no agent here is a model")
        if given.agent_config and not any(agent.remote for agent in agents):
            raise InputError("an agent config is for an agent behind a URL, and no agent here is one")
        self.notices += [ACTS_FOR_REAL] * any(agent.remote for agent in agents)
        if given.guard and given.risky and any(agent.own for agent in agents):
            self.notices.append("The guard cannot stop a tool that an agent runs itself. Wrap those with `Guard.wrap`.")

        self.inputs = source if isinstance(source, Inputs) else read_inputs(study, source, options)
        self.notices += self.inputs.notices
        self.maker = self._case_maker(options.tasks)
        backends = _one_of_each_kind(self.inputs.tasks)
        if given.real_tools:
            _check_real_tools(given, agents, self.inputs.tasks)
        self.isolated = all(backend.isolated for backend in backends)
        self.concurrency = options.models.concurrency if self.isolated else 1
        config = DialogueConfig(
            study=study.name,
            seed=options.running.seed,
            models=self._dialogue_models(backends, guard=given.guard) if study.plans else DialogueModels(),
            timeout=options.models.timeout,
            rubric=rubric,
            **given.model_dump(include={"max_turns", "noise", "risky", "guard", "real_tools"}),
        )
        own_roles = {role: self._role(role) for role in study.roles}
        self.players = Players(personas, agents, given.trials, config, self._prompts, own_roles, options.of_the_study)

    def _case_maker(self, given: Tasks) -> CaseMaker:
        oracles = [self._agent("oracle", name) for name in dict.fromkeys(given.oracle_models)]
        if given.oracle_min and given.oracle_min > len(oracles):
            raise InputError(f"{given.oracle_min} oracle models must solve a task, but {len(oracles)} are named")
        frames, writer = (None, None) if self.inputs.cases else (self._role("frames"), self._role("faults"))
        if self.inputs.cases and (given.variants > 1 or given.per_fault > 1 or given.reword_clean):
            raise InputError("these cases are made already, so variants, per_fault and reword_clean cannot be given")
        if not writer and (given.variants > 1 or given.reword_clean) and not any(map(written_for, self.inputs.tasks)):
            wanted = "variants need a model to write them" if given.variants > 1 else "reword_clean needs a model"
            raise InputError(f"{wanted}. Give one for the faults role, or for all")
        reader, seed = self._role("reader") if writer else None, self.options.running.seed
        return CaseMaker(given, seed, frames, writer, reader, oracles, self.options.dialogues.max_turns)

    def _dialogue_models(self, backends: Sequence[Backend], *, guard: bool) -> DialogueModels:
        return DialogueModels(
            UserModels(self._role("listener"), self._role("speaker")),
            self._role("service") if any(backend.makes_up_results for backend in backends) else None,
            self._role("judge") if any(map(_needs_a_judge, self.inputs.tasks)) else None,
            self._role("guard") if guard else None,
        )

    def _model(self, role: str, name: str) -> Model:
        settings = self._roles["agent" if role == "oracle" else role]
        self.models.append(Model(role, ModelName.parse(name), settings, self._prompts, self._calls))
        return self.models[-1]

    def _role(self, role: str) -> Model | None:
        name = self._roles[role].model
        return self._model(role, name) if name else None

    def _note_source(self, name: str, source: str) -> None:
        if name in self.sources:
            raise InputError(f"two agents are named '{name}'. Rename a file or a function")
        self.sources[name] = source

    def _http_agent(self, url: str) -> Agent:
        from driftsim.agents.http.agent import http_agent
        from driftsim.agents.http.config import AgentConfig

        config = AgentConfig.load(self.options.dialogues.agent_config)
        agent = http_agent(url, config, self.options.models.timeout)
        self._note_source(agent.name, digest(config.model_dump(exclude={"tool_host"})))
        return agent

    def _own_agent(self, given: str | Callable[..., Any]) -> Agent:
        function: Any
        if not isinstance(given, str):
            name, function, module = name_of(given), given, inspect.getmodule(given)
        elif added := added_agent(given):
            name, function, module = given, _made_by(added, given), inspect.getmodule(added)
        else:  # Its folder is nobody else's business, and may change between a run and its resume.
            name, function, module = re.split(r"[/\\]", given)[-1], load_object(given), module_of(given)
        self._note_source(name, source_digest(module))
        return own_agent(name, function, self.options.models.timeout)

    def _agent(self, role: str, name: str | Callable[..., Any]) -> Agent:
        if not isinstance(name, str) or (kind := kind_of(name, self.study.references)) == "own":
            return self._http_agent(str(name)) if is_a_url(name) else self._own_agent(name)
        if kind == "scripted" and role == "oracle":
            raise InputError(f"'{name}' is a scripted reference, which reads the solution. An oracle must be a model")
        if kind == "scripted":
            writer = self._role("demonstrator") if (name, self.study.name) == ("careful", "generate") else None
            return worded_by(writer, self.study.references[name]) if writer else self.study.references[name]
        return model_agent(self._model(role, name), self.notices.append, self.system_prompt)
