"""The simulated user in tau2-bench's own runner.

`python -m driftsim.integrations.tau2 run --user driftsim ...` is the `tau2` command with this user registered.
"""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from driftsim.core.background import blocking
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Case, Task
from driftsim.core.seeds import digest
from driftsim.environments.tau2 import installed
from driftsim.importers.tau2_bench import OWN_TOOLS, names_a_tool, tau2_tasks
from driftsim.jobs.pipeline.framing import verified, with_goal
from driftsim.jobs.pipeline.inputs import check_faults
from driftsim.models.meter import Meter
from driftsim.models.model import Model, standalone
from driftsim.models.settings import RULES, role_settings
from driftsim.personas.persona import load_persona
from driftsim.perturbations.generator import Generator
from driftsim.simulator.engine import UserEngine, UserModels
from driftsim.simulator.goal import Goal
from driftsim.simulator.scenarios.by_model import remembered_goal

__all__ = ["register"]

_TOKEN = re.compile(r"#{3}(?=[A-Z])")
"""The start of ###STOP### and its like, which end a dialogue wherever they stand."""
_OWN_SETTINGS = ("persona", "fault", "goals")


def _model(role: str, llm: str, settings: Mapping[str, Any]) -> Model:
    """tau2-bench names a model and its endpoint as LiteLLM does."""
    given = dict(settings)
    url = given.pop("api_base", None) or given.pop("base_url", None)
    name = f"litellm/{llm}" + (f"@{url}" if url else "")
    return replace(standalone(role, name), settings=role_settings(name, {role: given}, [role])[role])


def _stored_goal(scenario: str, model: Model | None, folder: str | PathLike[str] | None) -> Goal:
    path = Path(folder) / f"{digest(scenario)}.yaml" if folder else None
    if path and path.exists():
        return Goal.load(path)
    goal = blocking(remembered_goal(scenario, model))
    if path:
        goal.save(path)
    return goal


@cache
def _task_with(scenario: str) -> Task | None:
    """tau2-bench gives a user only its scenario. Proving a fault takes the task."""
    named = re.search(r"(?m)^\s*Domain: (\S+)", scenario)
    for task_set in sorted(installed.task_sets(), key=lambda name: not (named and name.startswith(named[1]))):
        try:
            found = next(tau2_tasks(task_set, only=scenario), None)
        except InputError:  # Its data is not installed.
            continue
        if found:
            return found if isinstance(found, Task) else None
    return None


def _flawed(scenario: str, goal: Goal, fault: str, seed: int) -> Case | None:
    try:
        task = _task_with(scenario)
        rows = Generator(seed, [fault]).without_a_model(verified(with_goal(task, goal), seed)) if task else []
    except Rejected:
        rows = []
    return next((row for row in rows if isinstance(row, Case)), None)


@dataclass
class _State:
    engine: UserEngine
    fault: str | None


class _User:
    """What tau2-bench asks of a user, apart from its base class."""

    defaults: Mapping[str, Any] = {}

    def __init__(
        self, instructions: str, tools: Sequence[Any] | None = None, llm: str | None = None, llm_args: Any = None
    ) -> None:
        if names_a_tool(instructions, list(tools or ())):
            raise InputError(f"driftsim cannot play this task: {OWN_TOOLS}. Use --user user_simulator for it")
        self.instructions, self.tools, self._seed, self._meter = instructions, None, 0, Meter()
        settings = {**self.defaults, **(llm_args or {})}
        persona, self._fault, self._folder = (settings.pop(name) for name in _OWN_SETTINGS)
        self._persona = load_persona(persona)
        check_faults((self._fault,) if self._fault else ())
        roles = ("frames", "listener", "speaker")
        self._models = {role: _model(role, llm, settings) for role in roles if llm and llm != RULES}

    def set_seed(self, seed: int) -> None:
        self._seed = seed

    def get_init_state(self, message_history: Sequence[Any] | None = None) -> _State:
        models = {role: self._meter.on(model) for role, model in self._models.items()}
        goal = _stored_goal(self.instructions, models.get("frames"), self._folder)
        case = _flawed(self.instructions, goal, self._fault, self._seed) if self._fault else None
        if self._fault and not case:
            logging.getLogger("driftsim").warning(
                "%s cannot be proved on this task, so it is played clean.", self._fault
            )
        user_models = UserModels(models.get("listener"), models.get("speaker"))
        engine = UserEngine(Goal.of_case(case) if case else goal, self._persona, user_models, self._seed, "agent")
        return _State(engine, " + ".join(case.faults) if case else None)

    def generate_next_message(self, message: Any, state: _State) -> tuple[Any, _State]:
        reply, decision = blocking(state.engine.take_turn(message.content or ""))
        tokens, text = installed.tau2("user.user_simulator_base"), _TOKEN.sub("", reply.text)
        if reply.done:
            text += f" {tokens.TRANSFER if decision.state.ending == 'handover' else tokens.STOP}"
        read, written, cost = self._meter.take()
        notes = {"persona": self._persona.name, "fault": state.fault, "revealed": list(reply.revealed)}
        said = installed.tau2("data_model.message").UserMessage(
            role="user",
            content=text,
            cost=cost,
            usage={"prompt_tokens": read, "completion_tokens": written},
            raw_data={"driftsim": notes | {"heard_by": decision.heard_by, "worded_by": reply.worded_by}},
        )
        return said, state


def register(
    name: str = "driftsim",
    *,
    persona: str | PathLike[str] = "rational",
    fault: str | None = None,
    goals: str | PathLike[str] | None = None,
) -> str:
    """Add the user to tau2-bench's registry, and return the name to give as its `user`.

    Its model is tau2-bench's `llm_user`, or none if that is `rules`. `llm_args_user` may hold the options below too.

    Args:
        name: One that is not registered yet.
        persona: A built-in name, or the path of a persona file.
        fault: A fault or a family. A task on which it cannot be proved is played clean, with a warning.
        goals: A folder that keeps each scenario's goal, to be read, edited and used again.
    """
    load_persona(persona)
    check_faults((fault,) if fault else ())
    registry = installed.tau2("registry").registry
    if name in registry.get_users():
        raise InputError(f"tau2-bench has a user named '{name}' already. Give another name")
    base = installed.tau2("user.user_simulator_base").HalfDuplexUser
    defaults = dict(zip(_OWN_SETTINGS, (persona, fault, goals), strict=True))
    registry.register_user(type("DriftsimUser", (_User, base), {"defaults": defaults}), name)
    return name


if __name__ == "__main__":
    try:
        register()
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None
    installed.tau2("cli").main()
