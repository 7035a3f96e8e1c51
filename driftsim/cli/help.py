"""Help that says what to type after an option, where Typer would name a Python type."""

from functools import partial
from typing import Any

from typer.core import TyperGroup

_BY_NAME = {
    "out": "FOLDER", "prompts": "FOLDER", "model": "MODEL", "oracle_models": "MODEL", "agents": "AGENT",
    "agent": "AGENT", "personas": "PERSONA", "persona": "PERSONA", "faults": "FAULT", "timeout": "SECONDS",
    "max_cost": "DOLLARS", "host": "ADDRESS", "token": "TEXT", "stop_token": "TEXT", "agent_version": "TEXT",
    "case": "ID", "item": "COLUMN", "rater": "COLUMN", "label": "COLUMN", "order": "LABELS", "profile": "FILE",
    "cache": "FILE", "html": "FILE", "noise": "SHARE", "ask_share": "SHARE", "test_share": "SHARE",
}  # fmt: skip


def _help_option(usual: Any, context: Any) -> Any:
    if option := usual(context):
        option.metavar = ""
    return option


def _name_values(command: Any) -> None:
    command.get_help_option = partial(_help_option, command.get_help_option)
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None
        elif parameter.metavar is None:
            parameter.metavar = _placeholder(command, parameter)
    for inner in getattr(command, "commands", {}).values():
        _name_values(inner)


def _placeholder(command: Any, option: Any) -> str:
    if option.is_flag:
        return ""
    hint = str(command.callback.__annotations__.get(option.name, ""))
    return _BY_NAME.get(option.name) or ("N" if "[int" in hint or "[float" in hint else "NAME")


class Commands(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        _name_values(self)
