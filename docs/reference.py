"""Writes docs/reference.md from the commands' options and the public API's docstrings. `make docs` runs it."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from typer.main import get_command

import driftsim
from driftsim import plugins
from driftsim.cli.main import app

HEAD = """# Reference

Generated from the code by `make docs`. Defaults are in brackets, and `...` marks an option that can be repeated.
Options that several commands take are under [Shared options](#shared-options).

## Commands"""
PYTHON = """## Python

Import these from `driftsim`. `**options` are the command's options as keywords, except `--dry-run`. Repeatable ones
take a list under a plural name, such as `personas`, but `agent` takes one agent or a list. Jobs that write a run
return a `Summary`. A name marked \\* has an async form that starts with `a`."""


def commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def first_paragraph(text: str | None) -> str:
    return " ".join((text or "").strip().split("\n\n")[0].split())


def placeholder(parameter: Any) -> str:
    if get_origin(kind := parameter.type_descriptor.annotation) is Literal:
        return "|".join(get_args(kind))
    return parameter.metavar or (parameter.name.upper() if parameter.param_type_name == "argument" else "")


def parameter_line(parameter: Any) -> str:
    is_an_option = parameter.param_type_name == "option"
    flag = "/".join([*parameter.opts, *parameter.secondary_opts]) if is_an_option else ""
    repeats = "..." if parameter.multiple or parameter.nargs == -1 else ""
    shown = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    default = "" if shown is None or shown is False else f"[{shown}]"
    text = first_paragraph(parameter.help).replace("Repeatable.", "")
    required = "Required." if is_an_option and parameter.required else ""
    name = " ".join(filter(None, [flag, placeholder(parameter)])) + repeats
    return " ".join(f"- `{name}` {text} {required} {default}".split())


def command_sections() -> Iterator[str]:
    """An option that several commands take is listed once, under all their names."""
    every, takers = dict(commands(get_command(app))), defaultdict[str, list[str]](list)
    for name, command in every.items():
        for parameter in (one for one in command.params if not one.hidden):
            takers[parameter_line(parameter)].append(name)
    groups = defaultdict[tuple[str, ...], list[str]](list)
    for line, names in takers.items():
        groups[tuple(names)].append(line)
    for name, command in every.items():
        usage = " ".join([name, *(placeholder(one) for one in command.params if one.param_type_name == "argument")])
        yield from (f"### {usage}", first_paragraph(command.help), "\n".join(groups.pop((name,), [])))
    yield "## Shared options"
    for shared_by, lines in sorted(groups.items(), key=lambda group: -len(group[1])):
        yield from (f"**{', '.join(shared_by)}**", "\n".join(lines))


def signature(function: Any) -> str:
    given = inspect.signature(function).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in given if one.name not in ("self", "cls")]
    return str(inspect.Signature(bare))


def own_doc(thing: Any) -> str:
    return first_paragraph(vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__)


def members(owner: ModuleType | type, names: list[str]) -> Iterator[tuple[str, Any, str]]:
    """Each name that is not another's async form, with its object and a mark if it has one."""
    for name in names:
        if not (name.startswith("a") and name[1:] in names):
            yield name, getattr(owner, name), "\\*" * (f"a{name}" in names)


def documented_arguments(thing: Any) -> Iterator[str]:
    _, _, arguments = inspect.cleandoc(thing.__doc__ or "").partition("Args:\n")
    for name, text in re.findall(r"(?m)^    (\w+): (.*(?:\n        .*)*)", arguments.split("\n\n")[0]):
        yield f"    - `{name}`: {first_paragraph(text)}"


def class_lines(name: str, thing: type) -> Iterator[str]:
    own = [one for one in vars(thing) if not one.startswith(("_", "model_"))]
    if issubclass(thing, BaseModel):
        properties = (one for one in own if isinstance(getattr(thing, one), property))
        yield f"- `{name}` {own_doc(thing)} Has `{', '.join([*thing.model_fields, *properties])}`."
    elif issubclass(thing, Exception):
        yield f"- `{name}` {own_doc(thing)}"
    else:
        is_made = not getattr(thing, "_is_protocol", False)
        yield f"- `{name}{signature(thing) * is_made}` {own_doc(thing)}"
        yield from documented_arguments(thing)
        for member, value, mark in members(thing, own):
            yield f"    - `.{member}{signature(value) if callable(value) else ''}`{mark} {own_doc(value)}"


def api_lines(module: ModuleType, names: list[str]) -> Iterator[str]:
    jobs = dict(commands(get_command(app)))
    for name, thing, mark in members(module, sorted(names, key=lambda name: (name[0].isupper(), name))):
        if inspect.isclass(thing):
            yield from class_lines(name, thing)
        else:  # A job does what the command of its name does.
            yield f"- `{name}{signature(thing)}`{mark} {own_doc(thing) * (name not in jobs)}"


def reference() -> str:
    api = api_lines(driftsim, driftsim.__all__)
    registering = api_lines(plugins, [name for name in plugins.__all__ if name.startswith("register_")])
    parts = [HEAD, *command_sections(), PYTHON, "\n".join(api), "From `driftsim.plugins`:", "\n".join(registering)]
    text = "\n\n".join(filter(None, parts))
    return "".join(re.sub(r"(?<=\S) {2,}", " ", line.rstrip()) + "\n" for line in text.splitlines())


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(reference(), encoding="utf-8")
