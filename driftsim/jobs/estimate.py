"""How many model calls a job would make, worked out by running its rules and calling no model."""

from collections import Counter
from dataclasses import dataclass

from driftsim.core.errors import Rejected
from driftsim.core.records import Case, Task
from driftsim.jobs.pipeline.inputs import is_wanted
from driftsim.jobs.pipeline.setup import Setup
from driftsim.perturbations import model_openings
from driftsim.perturbations.cases import proved_cases
from driftsim.perturbations.model_frames import ungrounded
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.perturbations.unsolved import frame_unsolved
from driftsim.simulator.speaking import model as model_speaker

AGENT_TURNS = (3, 10)
USER_TURNS = (1, 4)
"""The usual range for one request."""
SERVICE_CALLS = 3


@dataclass(frozen=True)
class Estimate:
    tasks: int
    cases: int
    episodes: int
    calls: dict[str, tuple[int, int]]
    """For each role that has a model, a low and a high figure."""


def _cases_by_rules(task: Task, setup: Setup, counts: Counter[str]) -> list[Case]:
    task = run_and_frame(task, setup.maker.seed) if task.solution else frame_unsolved(task)
    counts["frames"] += len(ungrounded(task)) if task.solution else 1
    made = proved_cases(check_determined(task) if task.solution else task, seed=setup.maker.seed)
    return [one[0] for one in made if isinstance(one, tuple) and is_wanted(one[0], setup.options.tasks.faults)]


def _count_by_rules(setup: Setup) -> Counter[str]:
    counts = Counter[str]()
    for task in (task for task in setup.inputs.tasks if task.id not in setup.inputs.unused):
        if counts["tasks"] == setup.options.running.limit:
            break
        try:
            cases = setup.inputs.cases.get(task.id) or _cases_by_rules(task, setup, counts)
        except Rejected:
            continue
        cases = cases * setup.options.tasks.variants
        counts.update(tasks=1, cases=len(cases))
        for plan in setup.study.plans(cases, setup.players) if setup.study.plans else ():
            requests, by_a_model = 0 if plan.one_turn else len(task.steps) or 1, plan.agent.model is not None
            counts.update(episodes=1, requests=requests)
            counts.update(put_to_a_model=requests * by_a_model, questions=plan.one_turn and by_a_model)
            counts.update({plan.agent.helper.role: requests} if plan.agent.helper else {})
    return counts


def estimate(setup: Setup) -> Estimate:
    counts = _count_by_rules(setup)
    cases, episodes = counts["cases"], counts["episodes"]
    few, many = (counts["requests"] * turns for turns in USER_TURNS)
    least, most = (counts["put_to_a_model"] * turns + counts["questions"] for turns in AGENT_TURNS)
    for_each_model = {
        "frames": (counts["frames"], counts["frames"]),
        "faults": (cases, cases * model_openings.ATTEMPTS),
        "oracle": (counts["tasks"] * AGENT_TURNS[0], counts["tasks"] * AGENT_TURNS[1]),
        "listener": (few, many),
        "speaker": (0, many * model_speaker.ATTEMPTS),
        "service": (0, episodes * SERVICE_CALLS),
        "judge": (0, episodes),
        "guard": (0, episodes * SERVICE_CALLS),
        "agent": (least, most),
        **{role: (0, counts[role]) for role in setup.study.roles},
    }
    models = Counter(model.role for model in setup.models)
    # These roles' calls are counted by episode, whichever model plays it.
    for role, is_played in {"agent": models["agent"], **{role: counts[role] for role in setup.study.roles}}.items():
        models[role] = min(is_played, 1)
    calls = {
        role: (low * models[role], high * models[role]) for role, (low, high) in for_each_model.items() if models[role]
    }
    return Estimate(counts["tasks"], cases, episodes, calls)
