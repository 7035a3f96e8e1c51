"""A program written against a release keeps working: its names, arguments, flags, routes and persona files.

released_surface.txt has one line for each. Lines are added at a release, and never changed or removed.
"""

import asyncio
import dataclasses
import inspect
import typing
from importlib import import_module
from pathlib import Path

import pytest
import typer.main
from pydantic import BaseModel

import driftsim
from driftsim.cli.main import app
from driftsim.personas.persona import Persona, plain_wording
from driftsim.server.app import create_app
from driftsim.server.mcp_tools import mcp_server
from driftsim.server.sessions import Sessions

ADAPTERS = ("driftsim.integrations.inspect_ai", "driftsim.integrations.openevals")


def arguments(name, function):
    """A required argument that is new would break callers, so those are on one line."""
    given = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    required = [p.name for p in given if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    yield f"{'async ' * inspect.iscoroutinefunction(function)}{name}({', '.join(required)})"
    for at, parameter in enumerate(given):
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            options = typing.get_args(parameter.annotation)[0]
            yield from (f"{name} takes {option}" for option in options.__annotations__)
        else:
            place = f" at {at}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
            default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
            yield f"{name} takes {parameter.name}{place}{default}"


def members(name, thing):
    if not inspect.isclass(thing):
        yield from arguments(name, thing)
        return
    yield from (f"{name} is {base.__name__}" for base in thing.__mro__ if issubclass(base, Exception))
    if issubclass(thing, BaseModel):
        yield from (f"{name}.{field}" for field in thing.model_fields)
    elif dataclasses.is_dataclass(thing):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
    elif inspect.isfunction(vars(thing).get("__init__")) and not getattr(thing, "_is_protocol", False):
        yield from arguments(name, thing.__init__)
    for member, value in vars(thing).items():
        if member.startswith("_") and member != "__call__":
            continue
        if isinstance(value, property):
            yield f"{name}.{member}"
        elif inspect.isfunction(value) or isinstance(value, classmethod):
            yield from arguments(f"{name}.{member}", getattr(thing, member))


def python_names():
    for name in driftsim.__all__:
        yield from members(name, getattr(driftsim, name))
    for module in map(import_module, ADAPTERS):
        for name, thing in vars(module).items():
            if not name.startswith("_") and getattr(thing, "__module__", None) == module.__name__:
                yield from members(f"{module.__name__}.{name}", thing)


def flags(name, command):
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        yield from (f"{name} {flag if flag.startswith('-') else 'ARGUMENT'}" for flag in spellings)
    for subcommand, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {subcommand}", inner)


def routes(cases):
    with Sessions(cases, (), 0, None, None, None) as served:
        described, tools = create_app(served, None).openapi(), asyncio.run(mcp_server(served).list_tools())
    yield from (f"{method.upper()} {path}" for path, methods in described["paths"].items() for method in methods)
    for name in ("Start", "Started", "Say", "Said", "ToolCall", "Returned", "Finished", "ChatRequest"):
        yield from (f"HTTP {name}.{field}" for field in described["components"]["schemas"][name]["properties"])
    for tool in (tool.model_dump(by_alias=True) for tool in tools):
        yield from (f"MCP {tool['name']} takes {name}" for name in tool["inputSchema"]["properties"])


def persona_files():
    yield from (f"persona field {name}" for name in Persona.model_fields)
    yield from (f"persona move {name}" for name in plain_wording())


def surface(cases):
    return {*python_names(), *flags("driftsim", typer.main.get_command(app)), *routes(cases), *persona_files()}


@pytest.mark.study("binding", "delegation")
def test_nothing_that_was_released_is_gone_or_changed(company_cases):
    released = Path(__file__).with_name("released_surface.txt").read_text(encoding="utf-8").splitlines()
    assert len(released) > 500
    assert sorted(set(released) - surface(company_cases)) == []
