"""The RISE study's episodes: the clean instruction, the flawed one, and the flawed one with asking allowed."""

from collections.abc import Iterator, Sequence
from itertools import product

from driftsim.core.records import Case
from driftsim.dialogue.plans import Plan
from driftsim.personas.persona import load_persona
from driftsim.studies.protocol import Players


def clarified_plans(cases: Sequence[Case], players: Players) -> Iterator[Plan]:
    combinations = product(cases, players.personas, players.agents, range(players.trials))
    return (Plan(*combination, config=players.config) for combination in combinations)


def rise_plans(cases: Sequence[Case], players: Players) -> Iterator[Plan]:
    neutral, config = load_persona("rational"), players.config
    # The first two conditions yield nothing but success, which needs a solution.
    for agent, trial in (
        product(players.agents, range(players.trials)) if cases and cases[0].task.has_a_reference else ()
    ):
        yield Plan(cases[0].task, neutral, agent, trial, config=config)
        yield from (Plan(case, neutral, agent, trial, may_ask=False, config=config) for case in cases)
    yield from clarified_plans(cases, players)
