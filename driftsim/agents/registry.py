"""From the name of an agent to the agent."""

from driftsim.agents.base import Agent
from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.core.errors import InputError


def load_agent(name: str) -> Agent:
    if name not in REFERENCE_AGENTS:
        raise InputError(f"unknown agent '{name}'. The scripted references are {', '.join(REFERENCE_AGENTS)}")
    return REFERENCE_AGENTS[name]
