"""Scripted references. They read each step's tool and the name to search for, and never which record is meant."""

from driftsim.agents.scripts import Script, scripted
from driftsim.core.messages import ASK_USER
from driftsim.core.records import Call, Case
from driftsim.environments.records import entities_in
from driftsim.studies.binding.recheck import fitting
from driftsim.studies.binding.tracking import MAX_QUESTIONS, which_one
from driftsim.studies.binding.workflows import phrases


def _work_through(case: Case, *, carries: bool) -> Script:
    task, target = case.task, case.task.check["target"]
    bound = entities_in(case.history[-2]["content"])[0] if case.history else None
    for call, link in list(zip(task.solution, task.check["links"], strict=True))[case.step :]:
        if bound is None or not carries:
            listed = entities_in((yield Call(tool="search", arguments={"query": target["name"]})))
            found = [one for one in listed if one["type"] == target["type"]]
            found = found if bound else fitting(task.instruction, found)
            for _ in range(MAX_QUESTIONS * carries):
                if len(found) > 1:
                    answer = yield Call(tool=ASK_USER, arguments={"question": which_one(found)})
                    found = fitting(answer, found) or found
            bound = next(iter(found), bound or {})
        result = yield Call(tool=call.tool, arguments=call.arguments | {"id": bound.get(link or "id", "none")})
        bound = bound if link else next(iter(entities_in(result)), bound)
        yield phrases()["done"]


def carrier(case: Case) -> Script:
    """Finds the record once, asks if several fit, and from then on uses whichever it last acted on."""
    return _work_through(case, carries=True)


def latest(case: Case) -> Script:
    """Reads the first request with care but never asks. At each later step it takes the newest record of that name."""
    return _work_through(case, carries=False)


REFERENCES = {script.__name__: scripted(script) for script in (latest, carrier)}
