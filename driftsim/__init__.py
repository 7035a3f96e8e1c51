"""Turn verified tasks into the flawed requests that people really send, and play the person who sent them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from driftsim.studies import STUDIES

if TYPE_CHECKING:
    from driftsim.core.episodes import Episode
    from driftsim.core.errors import DriftsimError, InputError, ProviderError, RunStopped
    from driftsim.core.records import Case, Fact
    from driftsim.dialogue.dialogue import Dialogue
    from driftsim.environments.functions.protocol import ToolEnvironment
    from driftsim.guard.guard import Guard
    from driftsim.jobs.agreement import agreement
    from driftsim.jobs.evaluate import aevaluate, evaluate
    from driftsim.jobs.export import export
    from driftsim.jobs.generate import agenerate, aperturb, generate, perturb
    from driftsim.jobs.load_cases import load_cases
    from driftsim.jobs.propose import apropose, propose
    from driftsim.jobs.publish import publish
    from driftsim.jobs.score import ascore, score
    from driftsim.reports.summary import Summary
    from driftsim.simulator.goal import Goal
    from driftsim.simulator.turns import Reply
    from driftsim.simulator.user import SimulatedUser

__all__ = [
    "Case", "Dialogue", "DriftsimError", "Episode", "Fact", "Goal", "Guard", "InputError", "ProviderError", "Reply",
    "RunStopped", "SimulatedUser", "Summary", "ToolEnvironment", "aevaluate", "agenerate", "agreement", "aperturb",
    "apropose", "ascore", "evaluate", "export", "generate", "load_cases", "perturb", "propose", "publish", "score",
]  # fmt: skip
__all__ += [name for names in STUDIES.values() for name in names]

# Each name is imported on first use, so that `import driftsim` and `driftsim --help` are quick.
_HOMES = {
    "core.episodes": ["Episode"],
    "core.errors": ["DriftsimError", "InputError", "ProviderError", "RunStopped"],
    "core.records": ["Case", "Fact"],
    "dialogue.dialogue": ["Dialogue"],
    "environments.functions.protocol": ["ToolEnvironment"],
    "guard.guard": ["Guard"],
    "jobs.agreement": ["agreement"],
    "jobs.evaluate": ["aevaluate", "evaluate"],
    "jobs.export": ["export"],
    "jobs.generate": ["agenerate", "aperturb", "generate", "perturb"],
    "jobs.load_cases": ["load_cases"],
    "jobs.propose": ["apropose", "propose"],
    "jobs.publish": ["publish"],
    "jobs.score": ["ascore", "score"],
    "reports.summary": ["Summary"],
    "simulator.goal": ["Goal"],
    "simulator.turns": ["Reply"],
    "simulator.user": ["SimulatedUser"],
}


def __getattr__(name: str) -> Any:
    for home in (home for home, names in _HOMES.items() if name in names):
        return getattr(import_module(f"driftsim.{home}"), name)
    for study in (study for study, names in STUDIES.items() if name in names):
        return import_module("driftsim.jobs.study").public_names(study)[name]
    raise AttributeError(f"module 'driftsim' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
