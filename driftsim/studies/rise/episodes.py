"""The RISE study's episodes: the clean instruction, the flawed one, and the flawed one with asking allowed."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

from driftsim.agents.base import Agent
from driftsim.core.records import Case
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.plans import Plan
from driftsim.personas.persona import Persona, load_persona


def clarified_plans(
    cases: Sequence[Case], personas: Sequence[Persona], agents: Sequence[Agent], trials: int, config: DialogueConfig
) -> Iterator[Plan]:
    return (Plan(*combination, config=config) for combination in product(cases, personas, agents, range(trials)))


def rise_plans(
    cases: Sequence[Case], personas: Sequence[Persona], agents: Sequence[Agent], trials: int, config: DialogueConfig
) -> Iterator[Plan]:
    """Task by task, so that a run that is stopped early is still matched."""
    neutral = load_persona("rational")
    for _, group in groupby(cases, lambda case: case.task_id):
        of_task = list(group)
        # The other two conditions yield nothing but success, which needs a solution.
        for agent, trial in product(agents, range(trials)) if of_task[0].task.solution else ():
            yield Plan(of_task[0].task, neutral, agent, trial, config=config)
            yield from (Plan(case, neutral, agent, trial, may_ask=False, config=config) for case in of_task)
        yield from clarified_plans(of_task, personas, agents, trials, config)
