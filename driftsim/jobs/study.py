"""The public functions of a study that has cases of its own, which are named after it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import Parameter, signature
from typing import Any, TypedDict, Unpack

from driftsim.jobs.options import Agents, FilePath
from driftsim.jobs.pipeline.options import keywords_of
from driftsim.jobs.pipeline.run import arun_job, run_job
from driftsim.reports.summary import Summary
from driftsim.studies.protocol import study_named


@cache
def public_names(name: str) -> dict[str, Any]:
    study, module = study_named(name), import_module(f"driftsim.studies.{name}.study")

    def given(agent: Agents | None) -> Agents | None:
        if agent is None and "agents" not in study.defaults:
            raise TypeError(f"{name}() needs the argument 'agent'")
        return agent

    def run(source: FilePath | None = None, *, agent: Agents | None = None, out: FilePath, **options: Any) -> Summary:
        return run_job(study, source, out, options, given(agent))

    async def arun(
        source: FilePath | None = None, *, agent: Agents | None = None, out: FilePath, **options: Any
    ) -> Summary:
        return await arun_job(study, source, out, options, given(agent))

    source, agent, out, options = signature(run).parameters.values()
    keywords = TypedDict("keywords", keywords_of(study), total=False)  # type: ignore[misc]
    agent = agent if "agents" in study.defaults else agent.replace(default=Parameter.empty)
    shown = signature(run).replace(parameters=[source, agent, out, options.replace(annotation=Unpack[keywords])])
    functions: dict[str, Callable[..., Any]] = {name: run, f"a{name}": arun}
    for called, function in functions.items():
        function.__name__ = function.__qualname__ = called
        function.__module__, function.__doc__, vars(function)["__signature__"] = "driftsim", module.__doc__, shown
    return vars(module) | functions
