"""The one door to the tau2-bench that the user has installed."""

import os
import sys
from functools import cache
from importlib import import_module
from typing import Any

from driftsim.core.errors import InputError

HOW_TO_INSTALL = (
    "this needs tau2-bench, which needs Python 3.12 or 3.13. The PyPI package named tau2 is something else. Run: "
    "git clone https://github.com/sierra-research/tau2-bench && pip install -e tau2-bench"
)


@cache
def tau2(module: str) -> Any:
    """Unless tau2-bench was imported already, it fetches no price list and logs only its errors."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    if "loguru" not in sys.modules:
        os.environ.setdefault("LOGURU_LEVEL", "ERROR")
    try:
        import_module("tau2.registry")
        return import_module(f"tau2.{module}")
    except ImportError as error:
        raise InputError(f"{HOW_TO_INSTALL} ({error})") from None


def _from_its_data(what: str, load: Any) -> Any:
    try:
        return load()
    except OSError as error:
        raise InputError(
            f"tau2-bench cannot read {what}: {error}. Set TAU2_DATA_DIR to the data folder of its repository"
        ) from None


def task_sets() -> list[str]:
    return list(tau2("registry").registry.get_task_sets())


def domain_of(task_set: str) -> str:
    """ "telecom_small" is a set of telecom's tasks."""
    if task_set not in task_sets():
        raise InputError(f"tau2-bench has no domain '{task_set}'. It has {', '.join(task_sets())}")
    domains = tau2("registry").registry.get_domains()
    return str(max((name for name in domains if task_set.startswith(name)), key=len, default=task_set))


def tasks_of(task_set: str, split: str | None = None) -> list[Any]:
    registry = tau2("registry").registry
    load_splits = registry.get_task_splits_loader(task_set)
    splits = _from_its_data(f"the tasks of {task_set}", load_splits) if load_splits else {}
    if split and split not in splits:
        raise InputError(f"tau2-bench's {task_set} has no split '{split}'. It has {', '.join(splits) or 'none'}")
    chosen = split or ("base" if "base" in splits else None)
    load = registry.get_tasks_loader(task_set)
    return list(_from_its_data(f"the tasks of {task_set}", lambda: load(chosen) if chosen else load()))


def new_environment(domain: str) -> Any:
    return _from_its_data(f"the data of {domain}", tau2("registry").registry.get_env_constructor(domain))
