"""The version of the user that needs no model, so that a run is never extended with another user."""

from functools import cache
from importlib.resources import files

from driftsim.core.seeds import digest

VERSION = 6
"""Raise it with any change to code that alters what the user hears, decides or says. Data files count by content."""
_DATA = {
    "listener": (
        "simulator/listening",
        ("acts.json", "facts.json", "lexicon.yaml", "related.yaml", "hearing_test.yaml"),
    ),
    "phrases": (
        "",
        ("personas/plain.yaml", "simulator/speaking/points.yaml", "agents/wording.yaml", "guard/wording.yaml"),
    ),
}


@cache
def user_version() -> str:
    def content(folder: str, names: tuple[str, ...]) -> str:
        return digest([(files("driftsim") / folder / name).read_text(encoding="utf-8") for name in names])[:8]

    return f"version {VERSION} ({', '.join(f'{part} {content(*place)}' for part, place in _DATA.items())})"
