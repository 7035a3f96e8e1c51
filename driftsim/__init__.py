"""Turn verified tasks into the flawed requests that people really send, and play the person who sent them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from driftsim.core.episodes import Episode
    from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
    from driftsim.core.records import Case, Fact
    from driftsim.dialogue.dialogue import Dialogue
    from driftsim.environments.functions.protocol import ToolEnvironment
    from driftsim.guard.guard import Guard
    from driftsim.jobs.agreement import agreement
    from driftsim.jobs.evaluate import abinding, adelegation, aevaluate, binding, delegation, evaluate
    from driftsim.jobs.export import export
    from driftsim.jobs.generate import agenerate, aperturb, generate, perturb
    from driftsim.jobs.load_cases import load_cases
    from driftsim.jobs.publish import publish
    from driftsim.jobs.score import ascore, score
    from driftsim.reports.summary import Summary
    from driftsim.simulator.turns import Reply
    from driftsim.simulator.user import SimulatedUser
    from driftsim.studies.binding.defence import Defence

__all__ = [
    "Case",
    "Defence",
    "Dialogue",
    "DriftsimError",
    "Episode",
    "Fact",
    "Guard",
    "InputError",
    "ProviderError",
    "Reply",
    "RunStopped",
    "SimulatedUser",
    "Summary",
    "ToolEnvironment",
    "abinding",
    "adelegation",
    "aevaluate",
    "agenerate",
    "agreement",
    "aperturb",
    "ascore",
    "binding",
    "delegation",
    "evaluate",
    "export",
    "generate",
    "load_cases",
    "perturb",
    "publish",
    "score",
]

# Each name is imported on first use, so that `import driftsim` and `driftsim --help` are quick.
_HOMES = {
    "Case": "core.records",
    "Defence": "studies.binding.defence",
    "Dialogue": "dialogue.dialogue",
    "DriftsimError": "core.errors",
    "Episode": "core.episodes",
    "Fact": "core.records",
    "Guard": "guard.guard",
    "InputError": "core.errors",
    "ProviderError": "core.errors",
    "Reply": "simulator.turns",
    "RunStopped": "core.errors",
    "SimulatedUser": "simulator.user",
    "Summary": "reports.summary",
    "ToolEnvironment": "environments.functions.protocol",
    "abinding": "jobs.evaluate",
    "adelegation": "jobs.evaluate",
    "aevaluate": "jobs.evaluate",
    "agenerate": "jobs.generate",
    "agreement": "jobs.agreement",
    "aperturb": "jobs.generate",
    "ascore": "jobs.score",
    "binding": "jobs.evaluate",
    "delegation": "jobs.evaluate",
    "evaluate": "jobs.evaluate",
    "export": "jobs.export",
    "generate": "jobs.generate",
    "load_cases": "jobs.load_cases",
    "perturb": "jobs.generate",
    "publish": "jobs.publish",
    "score": "jobs.score",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'driftsim' has no attribute '{name}'")
    return getattr(import_module(f"driftsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
