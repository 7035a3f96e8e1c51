"""The command that would make a run again, fit to be shown to anyone: no folder, endpoint or request field."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from driftsim.jobs.load_cases import is_a_run
from driftsim.jobs.options import FilePath
from driftsim.jobs.pipeline.options import Options
from driftsim.models.protocol import without_endpoint
from driftsim.studies.protocol import Study

_DECIDING = (
    "agents", "personas", "faults", "limit", "trials", "noise", "guard", "risky", "max_turns", "model", "variants",
    "per_fault", "size", "ask_share", "reword_clean",
    "oracle_models", "oracle_min", "database", "tools", "environment", "profile", "prompts", "system_prompt",
    "agent_config", "real_tools", "redact",
)  # fmt: skip
_FILES = ("personas", "database", "tools", "environment", "profile", "prompts", "agent_config")


def _word(option: str, value: object) -> str:
    if option == "system_prompt":
        return "FILE"
    if re.match(r"(?i)(?:postgres[\w+]*|https?)://|mcp:", str(value)):
        return "ADDRESS"
    text = str(value) if isinstance(value, str | Path | int | float) else getattr(value, "__name__", "OBJECT")
    return re.split(r"[/\\]", text)[-1] if option in _FILES or ".py:" in text else without_endpoint(text)


def _options(study: Study, options: Options) -> Iterator[str]:
    flat, defaults = options.flat(), Options.checked(study, {}).flat()
    for name in (name for name in (*_DECIDING, *study.options.model_fields) if flat[name] != defaults[name]):
        is_repeated = isinstance(flat[name], tuple)
        for value in flat[name] if is_repeated else [flat[name]]:
            yield f"--{(name.removesuffix('s') if is_repeated else name).replace('_', '-')}"
            yield from () if value is True else [_word(name, value)]
    for field, column in options.tasks.columns.items():
        yield from ("--column", f"{field}={column}")
    for role, settings in options.models.roles.items():
        for key in (key for key in ("model", "temperature", "max_tokens", "effort", "tools") if key in settings):
            yield from ("--role", f"{role}.{key}={_word(key, settings[key])}")


def command_for(study: Study, source: FilePath | None, options: Options) -> str:
    named = [] if source is None else ["CASES" if is_a_run(source) else Path(source).name or "TASKS"]
    seed = str(options.running.seed)
    return shlex.join(["driftsim", study.command, *named, *_options(study, options), "--seed", seed, "--out", "DIR"])
