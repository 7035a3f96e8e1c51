"""From the name of an agent to the agent."""

import re
from difflib import get_close_matches

from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.core.errors import InputError


def is_a_model(name: str) -> bool:
    """False for a scripted reference. Raises `InputError` for what can be neither."""
    if name in REFERENCE_AGENTS:
        return False
    if get_close_matches(name.lower(), REFERENCE_AGENTS) or re.search(r"^[a-zA-Z_]*$|\.py\b", name):
        raise InputError(
            f"unknown agent '{name}'. Give a model such as openai/NAME, or a scripted reference: "
            f"{', '.join(REFERENCE_AGENTS)}"
        )
    return True
