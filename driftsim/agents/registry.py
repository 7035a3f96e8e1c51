"""What the name of an agent stands for."""

import re
from difflib import get_close_matches
from typing import Literal

from driftsim.agents.reference import REFERENCE_AGENTS
from driftsim.core.errors import InputError


def kind_of(name: str) -> Literal["scripted", "own", "model"]:
    """Raises `InputError` for what can be none of them."""
    if name in REFERENCE_AGENTS:
        return "scripted"
    if re.fullmatch(r"(?:.+\.py|[A-Za-z_][\w.]*):[A-Za-z_][\w.]*", name):
        return "own"
    if get_close_matches(name.lower(), REFERENCE_AGENTS) or re.search(r"^[a-zA-Z_]*$|\.py\b", name):
        raise InputError(
            f"unknown agent '{name}'. Give file.py:function, module:function, a model such as openai/NAME, or a "
            f"scripted reference: {', '.join(REFERENCE_AGENTS)}"
        )
    return "model"
