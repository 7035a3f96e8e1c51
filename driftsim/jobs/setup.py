"""Everything that a job needs, loaded and checked before any work is done."""

from contextlib import suppress
from typing import Any

from driftsim.agents.base import Agent
from driftsim.agents.model_agent import model_agent
from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.agents.registry import is_a_model
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Task
from driftsim.core.seeds import digest
from driftsim.environments.base import Environment
from driftsim.environments.registry import environment_of
from driftsim.importers.base import Given
from driftsim.importers.catalogue import locate
from driftsim.importers.instructions import read_profile
from driftsim.importers.registry import read_tasks
from driftsim.jobs.cases import own_environment
from driftsim.jobs.options import FilePath, Options
from driftsim.models.model import Model
from driftsim.models.pool import Limits, Pool
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import role_settings
from driftsim.personas.persona import Persona, load_persona
from driftsim.runs.model_roles import DialogueModels
from driftsim.runs.writer import DIALOGUE_SETTINGS
from driftsim.simulator.user import UserModels

_PROMPTS = {"frames": ("frames.jinja", "slots.jinja"), "oracle": ("agent.jinja",)}


def _personas(options: Options) -> list[Persona]:
    cast: dict[str, Persona] = {}
    for persona in map(load_persona, options.personas):
        if cast.setdefault(persona.name, persona) != persona:
            raise InputError(f"two different personas are named '{persona.name}'. Change `name` in one file")
    return list(cast.values())


def _fingerprint(model: Model | None) -> object:
    return model.fingerprint(*_PROMPTS.get(model.role, (f"{model.role}.jinja",))) if model else "rules"


def _one_of_each_kind(tasks: list[Task]) -> list[Environment]:
    """Building them refuses at once what cannot run here, such as a shell with no sandbox."""
    kinds = []
    for task in {task.environment: task for task in tasks}.values():
        with suppress(Rejected):
            kinds.append(environment_of(task))
    return kinds


class Setup:
    def __init__(self, tasks: FilePath | None, options: Options, *, with_dialogues: bool) -> None:
        self.options, self.with_dialogues = options, with_dialogues
        self.notices: list[str] = []
        self.pool = Pool(
            Limits(
                options.concurrency, options.requests_per_minute, options.timeout, options.max_calls, options.max_cost
            )
        )
        self.models: list[Model] = []
        self._prompts, self._roles = Prompts(options.prompts), role_settings(options.model, options.roles)
        self.frames, self.faults = self._role("frames"), self._role("faults")
        self.oracles = [self._agent("oracle", name) for name in dict.fromkeys(options.oracle_models)]
        self.oracle_min = options.oracle_min or len(self.oracles) // 2 + 1
        if options.oracle_min and options.oracle_min > len(self.oracles):
            raise InputError(f"{options.oracle_min} oracle models must solve a task, but {len(self.oracles)} are named")
        if options.variants > 1 and not self.faults:
            raise InputError("variants need a model to write them. Give one for the faults role, or for all")

        self.personas = _personas(options)
        names = dict.fromkeys(options.agents if with_dialogues else ())
        self.agents = [self._agent("agent", name) if is_a_model(name) else REFERENCE_AGENTS[name] for name in names]

        paths, credit = locate(tasks)
        self.notices += [credit] if credit else []
        profile = read_profile(options.profile) if options.profile else ()
        functions = own_environment(options.environment)
        self.imported = read_tasks(
            *paths, given=Given(profile, options.database, options.tools, functions, options.columns)
        )
        found = [item for item in self.imported.items if isinstance(item, Task)]
        kinds = _one_of_each_kind(found)
        self.concurrency = options.concurrency if all(kind.isolated for kind in kinds) else 1

        self.cast = DialogueModels()
        if with_dialogues:
            self.cast = DialogueModels(
                UserModels(self._role("listener"), self._role("speaker")),
                self._role("service") if any(kind.makes_up_results for kind in kinds) else None,
                self._role("judge") if any(task.graded_by == "tool_choice" for task in found) else None,
            )

    def _model(self, role: str, name: str) -> Model:
        settings = self._roles["agent" if role == "oracle" else role]
        self.models.append(Model(role, ModelName.parse(name), settings, self._prompts, self.pool))
        return self.models[-1]

    def _role(self, role: str) -> Model | None:
        name = self._roles[role].model
        return self._model(role, name) if name else None

    def _agent(self, role: str, name: str) -> Agent:
        if not is_a_model(name):
            raise InputError(f"'{name}' is a scripted reference, which reads the solution. An oracle must be a model")
        return model_agent(self._model(role, name), self.notices.append)

    def settings(self) -> dict[str, Any]:
        """What decides the results. Budgets, time-outs and concurrency do not."""
        agents = {
            role: {str(m.name): _fingerprint(m) for m in self.models if m.role == role} for role in ("oracle", "agent")
        }
        # A task's id covers its database and profile too, so this changes with any input that matters.
        settings = {
            "seed": self.options.seed,
            "input": {"hash": digest(sorted(item.id for item in self.imported.items))},
            "frames": _fingerprint(self.frames),
            "faults": _fingerprint(self.faults),
            "variants": self.options.variants,
            "oracle": {"models": agents["oracle"], "min": self.oracle_min, "max_turns": self.options.max_turns}
            if self.oracles
            else "none",
        }
        if self.with_dialogues:
            settings[DIALOGUE_SETTINGS] = {
                "personas": {persona.name: digest(persona.model_dump()) for persona in self.personas},
                "agents": {name: agents["agent"].get(name, "scripted") for name in sorted(a.name for a in self.agents)},
                "listener": _fingerprint(self.cast.user.listener),
                "speaker": _fingerprint(self.cast.user.speaker),
                "service": _fingerprint(self.cast.service),
                "judge": _fingerprint(self.cast.judge),
                "noise": self.options.noise,
                "max_turns": self.options.max_turns,
            }
        return settings
