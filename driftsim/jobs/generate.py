"""The main job: verify tasks, inject faults, and hold dialogues."""

from typing import Unpack

from driftsim.jobs.options import Agents, EvaluateOptions, FilePath, PerturbOptions
from driftsim.jobs.pipeline.run import arun_job, run_job
from driftsim.reports.summary import Summary
from driftsim.studies.rise.study import GENERATE, PERTURB


async def agenerate(
    tasks: FilePath | None = None, *, agent: Agents | None = None, out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """The async form of `generate`."""
    return await arun_job(GENERATE, tasks, out, options, agent)


async def aperturb(tasks: FilePath | None = None, *, out: FilePath, **options: Unpack[PerturbOptions]) -> Summary:
    """The async form of `perturb`."""
    return await arun_job(PERTURB, tasks, out, options, None)


def generate(
    tasks: FilePath | None = None, *, agent: Agents | None = None, out: FilePath, **options: Unpack[EvaluateOptions]
) -> Summary:
    """Verify tasks, write their cases, and hold a dialogue for each case, persona, agent and trial.

    Args:
        tasks: A task file or folder, whose format is detected, or the name of a bundled or public set.
        agent: As for `evaluate`. By default, the scripted `careful` and `reckless`.
        out: The run folder. If it holds this run already, only what is missing is done.
        options: Those of the command, which `EvaluateOptions` lists.

    Raises:
        InputError: A file or an option cannot be used.
        RunStopped: A budget or quota is spent, or an endpoint is down. The same call again resumes.
    """
    return run_job(GENERATE, tasks, out, options, agent)


def perturb(tasks: FilePath | None = None, *, out: FilePath, **options: Unpack[PerturbOptions]) -> Summary:
    """Like `generate`, but stop once the cases are written."""
    return run_job(PERTURB, tasks, out, options, None)
