"""`evaluate`: the RISE study as a job."""

from typing import Unpack

from driftsim.jobs.options import Agents, EvaluateOptions, FilePath
from driftsim.jobs.pipeline.run import arun_job, run_job
from driftsim.reports.summary import Summary
from driftsim.studies.rise.study import STUDY


async def aevaluate(
    cases: FilePath | None = None, *, agent: Agents, out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """The async form of `evaluate`."""
    return await arun_job(STUDY, cases, out, options, agent)


def evaluate(
    cases: FilePath | None = None, *, agent: Agents, out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """Run an agent on clean instructions, on flawed ones, and on flawed ones with asking allowed.

    Args:
        cases: A run folder. Or tasks, as for `generate`, which are then perturbed first.
        agent: A model, a function of `(messages, tools)`, `file.py:function`, a scripted reference. Or a list.
        out: The run folder. If it holds this run already, only what is missing is done.
        options: Those of the command, which `EvaluateOptions` lists.

    Returns:
        A summary, whose `report` has the metrics.
    """
    return run_job(STUDY, cases, out, options, agent)
