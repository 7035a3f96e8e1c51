"""Phrases with `{blanks}`, kept in YAML files beside the code that uses them."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from driftsim.text.english import capitalised

_BLANK = re.compile(r"\{(\w+)\}")


@cache
def bundled(package: str, name: str) -> dict[str, Any]:
    content: dict[str, Any] = yaml.safe_load(files(package).joinpath(name).read_text(encoding="utf-8"))
    return content


def blanks(phrase: str) -> set[str]:
    return {name.lower() for name in _BLANK.findall(phrase)}


def fill(phrase: str, **words: str) -> str:
    """Fill each blank once, so that braces in the words stay text. `{Name}` gives a capital letter."""
    return _BLANK.sub(
        lambda blank: capitalised(words[blank[1].lower()]) if blank[1][0].isupper() else words[blank[1]], phrase
    )
