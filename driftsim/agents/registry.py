"""What the name of an agent stands for."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, Literal

from driftsim.core.errors import InputError
from driftsim.core.plugins import added
from driftsim.core.remote import is_a_url


def added_agent(name: str) -> Any:
    """What a plug-in has registered for `KIND://`, or None."""
    kind, mark, _ = name.partition("://")
    return added("agent").get(kind) if mark else None


def kind_of(name: str, references: Collection[str]) -> Literal["scripted", "own", "model"]:
    """Raises `InputError` for what can be none of them."""
    if name in references:
        return "scripted"
    if is_a_url(name) or added_agent(name) or re.fullmatch(r"(?:.+\.py|[A-Za-z_][\w.]*):[A-Za-z_][\w.]*", name):
        return "own"
    if re.match(r"(?:localhost|[\d.]+|[\w.-]+(?=:\d+/))(?::\d+)?(?:/|$)", name):
        raise InputError("an agent's URL starts with http:// or https://")
    if get_close_matches(name.lower(), references) or re.search(r"^[a-zA-Z_]*$|\.py\b", name):
        raise InputError(
            f"unknown agent '{name}'. Give file.py:function, module:function, a URL, a model such as openai/NAME, or "
            f"a scripted reference: {', '.join(references)}"
        )
    return "model"
