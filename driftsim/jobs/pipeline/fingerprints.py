"""What decides a job's results, as the manifest stores it and as a resume or a worker compares it."""

import inspect
from importlib.metadata import version
from typing import Any

from driftsim.agents.registry import added_agent
from driftsim.core.own_code import source_digest
from driftsim.core.plugins import added
from driftsim.core.seeds import digest
from driftsim.jobs.pipeline.setup import Setup, name_of
from driftsim.models.model import Model
from driftsim.perturbations.cases import GENERATOR_VERSION
from driftsim.runs.folder import DIALOGUE_SETTINGS
from driftsim.scoring.rubric import Rubric, graders_version
from driftsim.simulator.identity import user_version

_PROMPTS = {
    "frames": ("frames.jinja", "slots.jinja", "goal.jinja"),
    "listener": ("listener.jinja", "scenario_listener.jinja"),
    "faults": ("faults.jinja", "ideas.jinja"),
    "oracle": ("agent.jinja",),
    "judge": ("judge.jinja", "claim.jinja", "assertions.jinja"),
}


def _fingerprint(model: Model | None) -> object:
    return model.fingerprint(*_PROMPTS.get(model.role, (f"{model.role}.jinja",))) if model else "rules"


def scoring_settings(rubric: Rubric, judge: Model | None) -> dict[str, Any]:
    sources = (f"{name} ({source_digest(inspect.getmodule(scorer))[:8]})" for name, scorer in rubric.scorers.items())
    return {
        "graders": graders_version(),
        "judge": _fingerprint(judge),
        "scorers": ", ".join(sorted(sources)) or "none",
        "weights": ", ".join(f"{name}={weight:g}" for name, weight in sorted(rubric.weights.items())) or "default",
    }


def settings_of(setup: Setup) -> dict[str, Any]:
    """Budgets, time-outs and concurrency are not among them."""
    agents = {
        role: {str(m.name): _fingerprint(m) for m in setup.models if m.role == role} for role in ("oracle", "agent")
    }
    agents["agent"] |= {name: {"source": source} for name, source in setup.sources.items()}
    for model in (model for model in setup.models if model.role == "demonstrator"):
        agents["agent"]["careful"] = _fingerprint(model)
    maker, players, config = setup.maker, setup.players, setup.players.config
    oracle = {"models": agents["oracle"], "min": maker.oracle_min, "max_turns": maker.max_turns}
    settings = {
        "seed": maker.seed,
        "input": {"hash": setup.inputs.digest},
        "generator": f"version {GENERATOR_VERSION}",
        "chosen_faults": sorted(maker.options.faults),
        "added_faults": sorted(added("fault")),
        "frames": _fingerprint(maker.frames),
        "faults": _fingerprint(maker.writer),
        "reader": _fingerprint(maker.reader),
        **maker.options.model_dump(include={"variants", "per_fault", "reword_clean", "size", "ask_share"}),
        "oracle": oracle if maker.oracles else "none",
    }
    if setup.study.plans:
        settings[DIALOGUE_SETTINGS] = {
            "study": setup.study.name,
            "guard": _fingerprint(config.models.guard) if config.guard else "none",
            "risky": sorted(config.risky),
            "system_prompt": setup.system_prompt and digest(setup.system_prompt),
            "personas": {persona.name: digest(persona.model_dump()) for persona in players.personas},
            "agents": {name: agents["agent"].get(name, "scripted") for name in sorted(a.name for a in players.agents)},
            "user": user_version(),
            "listener": _fingerprint(config.models.user.listener),
            "speaker": _fingerprint(config.models.user.speaker),
            "service": _fingerprint(config.models.service),
            **scoring_settings(config.rubric, config.models.judge),
            **{role: _fingerprint(model) for role, model in players.models.items()},
            "prompts": {name: players.prompts.digest(name) for name in setup.study.prompts},
            "agent_version": setup.options.dialogues.agent_version,
            "tools": "real" if config.real_tools else "simulated",
            "noise": config.noise,
            "max_turns": config.max_turns,
        }
    return settings


def read_from_files(setup: Setup) -> dict[str, Any]:
    """What a worker reads for itself, and must find the same. What was registered or given as a function is sent."""
    settings: dict[str, Any] = settings_of(setup) | {"input": None, "version": version("driftsim")}
    given = setup.options.dialogues
    for agent in given.agents if setup.study.plans else ():
        if not isinstance(agent, str) or added_agent(agent):
            settings[DIALOGUE_SETTINGS]["agents"].pop(agent if isinstance(agent, str) else name_of(agent), None)
    if any(not isinstance(scorer, str) or scorer in added("scorer") for scorer in given.scorers):
        del settings[DIALOGUE_SETTINGS]["scorers"]
    return settings
