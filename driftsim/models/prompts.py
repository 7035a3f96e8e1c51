"""Jinja2 prompts, bundled beside the code that uses them, which a folder of the user's can override."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import jinja2
import jinja2.meta
from jinja2.sandbox import SandboxedEnvironment

from driftsim.core.errors import InputError
from driftsim.core.files import read_text
from driftsim.core.messages import Message
from driftsim.core.seeds import digest

_BUNDLED = {
    path.name: path for path in sorted(Path(__file__).parents[1].rglob("*.jinja")) if path.suffixes == [".jinja"]
}
"""A page's or a card's template has a second suffix."""
_REPLACEABLE = [name for name in _BUNDLED if name not in ("rater.jinja", "tasks.jinja")]
"""Their commands take no folder of prompts."""


@cache
def _compiled(source: str) -> jinja2.Template:
    """A prompt from elsewhere runs in Jinja's sandbox, which is slower."""
    kind = jinja2.Environment if source in map(_bundled, _BUNDLED) else SandboxedEnvironment
    return kind(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True).from_string(source)


@cache
def _variables(source: str) -> set[str]:
    return jinja2.meta.find_undeclared_variables(jinja2.Environment().parse(source))


@cache
def _bundled(name: str) -> str:
    return _BUNDLED[name].read_text(encoding="utf-8")


class Prompts:
    def __init__(self, folder: Path | None = None) -> None:
        self._sources = {name: _bundled(name) for name in _BUNDLED}
        if folder is None:
            return
        overrides = sorted(path for path in folder.glob("*") if path.suffix in (".jinja", ".j2", ".jinja2"))
        if not overrides:
            raise InputError(f"{folder}: no prompt files here. They may be {', '.join(_REPLACEABLE)}")
        for path in overrides:
            if (name := f"{path.stem}.jinja") not in _REPLACEABLE:
                raise InputError(f"{path}: not the name of a prompt. They are {', '.join(_REPLACEABLE)}")
            self._sources[name] = read_text(path)
            try:
                _compiled(self._sources[name])
            except jinja2.TemplateSyntaxError as error:
                raise InputError(f"{path}:{error.lineno}: {error.message}") from None

    def digest(self, name: str) -> str:
        return digest(self._sources[name])

    def uses(self, name: str, variable: str) -> bool:
        return variable in _variables(self._sources[name])

    def render(self, name: str, **variables: object) -> list[Message]:
        """A template makes each message with `{% call user() %}`, so no text inside one can start another."""
        messages: list[Message] = []

        def turn(role: str) -> Callable[..., str]:
            def add(caller: Callable[[], str]) -> str:
                messages.append({"role": role, "content": caller().strip()})
                return ""

            return add

        turns = {role: turn(role) for role in ("system", "user", "assistant")}
        try:
            loose = _compiled(self._sources[name]).render(**variables, **turns).strip()
        except jinja2.TemplateError as error:
            raise InputError(f"the prompt {name}: {error}. It is given: {', '.join(variables)}") from None
        return [*messages, {"role": "user", "content": loose}] if loose else messages
