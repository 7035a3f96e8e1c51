"""The RISE study as a job."""

from collections.abc import Callable
from typing import Any, Unpack

from driftsim.core.background import blocking
from driftsim.jobs.generate import finished
from driftsim.jobs.options import EvaluateOptions, FilePath, checked
from driftsim.reports.summary import Summary


async def aevaluate(
    cases: FilePath | None = None, *, agent: str | Callable[..., Any], out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """The async form of `evaluate`."""
    return await finished(cases, out, checked({**options, "agents": [agent]}), "rise")


def evaluate(
    cases: FilePath | None = None, *, agent: str | Callable[..., Any], out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """Run an agent on clean instructions, on flawed ones, and on flawed ones with asking allowed.

    Args:
        cases: A run folder. Or tasks, as for `generate`, which are then perturbed first.
        agent: A model, a function of `(messages, tools)`, `file.py:function`, or a scripted reference's name.
        out: The run folder. If it holds this run already, only what is missing is done.
        options: Those of the command, which `EvaluateOptions` lists.

    Returns:
        A summary, whose `report` has the metrics.
    """
    return blocking(aevaluate(cases, agent=agent, out=out, **options))
