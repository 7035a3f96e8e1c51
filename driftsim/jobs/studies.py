"""What sets each study's job apart: where its cases come from, which episodes it plans, and its defaults."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from driftsim.agents.base import Agent
from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError
from driftsim.core.records import Case
from driftsim.dialogue.plans import Plan
from driftsim.jobs.pipeline.inputs import Inputs, read_inputs
from driftsim.jobs.pipeline.options import (
    BindingOptions,
    DelegationOptions,
    EvaluateOptions,
    FilePath,
    Options,
    PerturbOptions,
    checked,
)
from driftsim.jobs.study_inputs import scenario_inputs, workflow_inputs
from driftsim.models.prompts import Prompts
from driftsim.studies.binding import references
from driftsim.studies.binding.episodes import binding_plans, marked
from driftsim.studies.delegation import baselines
from driftsim.studies.delegation.episodes import delegation_plans
from driftsim.studies.rise.episodes import clarified_plans, rise_plans


@dataclass(frozen=True)
class Study:
    command: str
    options: type
    plans: Callable[..., Iterator[Plan]] | None = None
    """Of the cases, personas, agents, trials and stage. With none, the job stops once the cases are written."""
    choices: Callable[[Options, Prompts], dict[str, Any]] = lambda options, prompts: {}
    """What else its planner takes."""
    read: Callable[[FilePath | None, Options], Inputs] = read_inputs
    references: Mapping[str, Agent] = field(default_factory=lambda: REFERENCE_AGENTS)
    defaults: Mapping[str, object] = field(default_factory=dict)
    prompts: Sequence[str] = ()
    """Those that decide its results, whichever models there are."""
    score_again: Callable[[Case, Episode], Episode] | None = lambda case, episode: episode
    """What it adds once the built-in scorers have read a stored episode. None if its own grade stands."""


STUDIES = {
    None: Study("perturb", PerturbOptions),
    "generate": Study("generate", EvaluateOptions, clarified_plans),
    "rise": Study("evaluate", EvaluateOptions, rise_plans),
    "binding": Study(
        "binding",
        BindingOptions,
        binding_plans,
        lambda options, prompts: {"modes": options.modes, "defences": options.defences},
        workflow_inputs,
        references.REFERENCES,
        {"agents": tuple(references.REFERENCES), "personas": ("rational",)},
        ["recheck.jinja"],
        marked,
    ),
    "delegation": Study(
        "delegation",
        DelegationOptions,
        delegation_plans,
        lambda options, prompts: {"formats": options.formats, "prompts": prompts},
        scenario_inputs,
        baselines.REFERENCES,
        {"trials": 5, "personas": ("rational",)},
        ["judgment.jinja"],
        None,
    ),
}


def options_for(study: str | None, given: Mapping[str, object]) -> Options:
    if unknown := given.keys() - {"agents", *STUDIES[study].options.__annotations__}:
        raise InputError(f"option '{min(unknown)}': {STUDIES[study].command} has no such option")
    return checked({**STUDIES[study].defaults, **given})
