"""A tool's schema as a plain typed function, which any agent framework can wrap."""

import keyword
import re
from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature
from types import GenericAlias
from typing import Any, Literal

from driftsim.core.background import blocking

Caller = Callable[[str, dict[str, Any]], Awaitable[str]]

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict[str, Any]}


def _annotation(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return Any
    if (choices := schema.get("enum")) and all(isinstance(choice, str | int) for choice in choices):
        return Literal[tuple(choices)]
    if schema.get("type") == "array":
        return GenericAlias(list, _annotation(schema.get("items")))
    choices = [part for part in schema.get("anyOf", ()) if part != {"type": "null"}]
    return _annotation(choices[0]) if len(choices) == 1 else _TYPES.get(str(schema.get("type")), Any)


def _identifier(name: str, taken: dict[str, str]) -> str:
    """A schema may name an argument `from` or `page-size`."""
    made = re.sub(r"\W", "_", name, flags=re.ASCII).lstrip("_")
    made = made if made.isidentifier() else f"arg_{made}"
    while keyword.iskeyword(made) or made in taken:
        made += "_"
    return made


def as_function(tool: dict[str, Any], call: Caller, *, asynchronous: bool) -> Callable[..., Any]:
    name, schema = tool["function"]["name"], tool["function"]["parameters"]
    required, names, parameters, notes = schema.get("required", ()), dict[str, str](), [], []
    for original, part in sorted(schema.get("properties", {}).items(), key=lambda item: item[0] not in required):
        names[own := _identifier(original, names)] = original
        kind, default = (
            (_annotation(part), Parameter.empty) if original in required else (_annotation(part) | None, None)
        )
        parameters.append(Parameter(own, Parameter.POSITIONAL_OR_KEYWORD, annotation=kind, default=default))
        description = part.get("description") if isinstance(part, dict) else None
        notes.append(f"    {own}: {' '.join(str(description or original).split())}")
    signature = Signature(parameters, return_annotation=str)

    async def waiting(*args: Any, **kwargs: Any) -> str:
        # What is missing or unknown is the tool's to refuse, in words that the agent can read.
        given = signature.bind_partial(*args).arguments | kwargs
        return await call(name, {names.get(key, key): value for key, value in given.items() if value is not None})

    function: Any = waiting if asynchronous else lambda *args, **kwargs: blocking(waiting(*args, **kwargs))
    function.__name__ = function.__qualname__ = name
    function.__doc__ = "\n".join(
        [tool["function"].get("description") or name, *(["", "Args:", *notes] if notes else [])]
    )
    function.__signature__ = signature
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters} | {"return": str}
    made: Callable[..., Any] = function
    return made
