"""The command that would make a run again, fit to be shown to anyone: no folder, endpoint or request field."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from driftsim.jobs.load_cases import is_a_run
from driftsim.jobs.pipeline.options import FilePath, Options
from driftsim.jobs.studies import STUDIES, options_for
from driftsim.models.protocol import without_endpoint

_DECIDING = (
    "agents", "personas", "faults", "limit", "trials", "noise", "guard", "risky", "max_turns", "model", "variants",
    "oracle_models", "oracle_min", "database", "tools", "environment", "profile", "prompts", "system_prompt",
    "workflows", "modes", "defences", "formats",
)  # fmt: skip
_REPEATED = ("agents", "personas", "faults", "oracle_models", "modes", "defences", "formats")
_FILES = ("personas", "database", "tools", "environment", "profile", "prompts")


def _word(option: str, value: object) -> str:
    if option == "system_prompt":
        return "FILE"
    text = str(value) if isinstance(value, str | Path | int | float) else getattr(value, "__name__", "OBJECT")
    return re.split(r"[/\\]", text)[-1] if option in _FILES or ".py:" in text else without_endpoint(text)


def _options(options: Options, defaults: Options) -> Iterator[str]:
    for name in (name for name in _DECIDING if getattr(options, name) != getattr(defaults, name)):
        given = getattr(options, name)
        for value in given if isinstance(given, tuple) else [given]:
            yield f"--{(name[:-1] if name in _REPEATED else name).replace('_', '-')}"
            yield from () if value is True else [_word(name, value)]
    for field, column in options.columns.items():
        yield from ("--column", f"{field}={column}")
    for role, settings in options.roles.items():
        for key in (key for key in ("model", "temperature", "max_tokens", "tools") if key in settings):
            yield from ("--role", f"{role}.{key}={_word(key, settings[key])}")


def command_for(source: FilePath | None, options: Options, study: str | None) -> str:
    named = [] if source is None else ["CASES" if is_a_run(source) else Path(source).name or "TASKS"]
    return shlex.join(
        [
            "driftsim",
            STUDIES[study].command,
            *named,
            *_options(options, options_for(study, {})),
            "--seed",
            str(options.seed),
            "--out",
            "DIR",
        ]
    )
