"""How many model calls a job would make, worked out by running its rules and calling no model."""

from collections import Counter
from dataclasses import dataclass, replace

from driftsim.agents import demonstrator
from driftsim.core.errors import Rejected
from driftsim.core.records import Case, Task
from driftsim.jobs.pipeline.framing import framed_by_rules
from driftsim.jobs.pipeline.mix import Mix
from driftsim.jobs.pipeline.setup import Setup
from driftsim.perturbations import model_openings
from driftsim.perturbations.model_frames import ungrounded
from driftsim.perturbations.tasks import run_and_frame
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
    is_one_call = task.scenario or not task.has_a_reference
    counts["frames"] += 1 if is_one_call else len(ungrounded(run_and_frame(task, setup.maker.seed)))
    generator = replace(setup.maker.generator, variants=1) if setup.maker.writer else setup.maker.generator
    rows = generator.without_a_model(framed_by_rules(task, setup.maker.seed))
    cases = [row for row in rows if isinstance(row, Case)]
    more = range(1, setup.maker.generator.variants) if setup.maker.writer else ()
    return [*cases, *(case.model_copy(update={"id": f"{case.id} {n}"}) for n in more for case in cases)]


def _count_by_rules(setup: Setup) -> Counter[str]:
    counts, given = Counter[str](), setup.options.tasks
    mix = Mix(given.size, given.ask_share, setup.maker.seed)
    for task in (task for task in setup.inputs.tasks if task.id not in setup.inputs.unused):
        if counts["tasks"] == setup.options.running.limit or mix.room == 0:
            break
        try:
            cases = setup.inputs.cases.get(task.id) or _cases_by_rules(task, setup, counts)
        except Rejected:
            continue
        counts["written"] += len(cases) + given.reword_clean
        cases = [row for row in mix.take(cases) if isinstance(row, Case)]
        counts.update(tasks=1, cases=len(cases))
        for plan in setup.study.plans(cases, setup.players) if setup.study.plans else ():
            requests, by_a_model = 0 if plan.one_turn else len(cases[0].task.steps) or 1, plan.agent.model is not None
            counts.update(episodes=1, requests=requests, demonstrated=plan.agent.name == "careful")
            counts.update(put_to_a_model=requests * by_a_model, questions=plan.one_turn and by_a_model)
            counts.update({plan.agent.helper.role: requests} if plan.agent.helper else {})
    return counts


def estimate(setup: Setup) -> Estimate:
    counts = _count_by_rules(setup)
    cases, episodes = counts["cases"], counts["episodes"]
    few, many = (counts["requests"] * turns for turns in USER_TURNS)
    least, most = (counts["put_to_a_model"] * turns + counts["questions"] for turns in AGENT_TURNS)
    # A model proposes cases that rules cannot, and only a wording that passes code's checks is read back.
    most_written = counts["tasks"] + 2 * counts["written"] * model_openings.ATTEMPTS
    for_each_model = {
        "frames": (counts["frames"], counts["frames"]),
        "faults": (counts["tasks"] + counts["written"], most_written),
        "reader": (counts["tasks"], most_written),
        "oracle": (counts["tasks"] * AGENT_TURNS[0], counts["tasks"] * AGENT_TURNS[1]),
        "listener": (few, many),
        "speaker": (0, many * model_speaker.ATTEMPTS),
        "service": (0, episodes * SERVICE_CALLS),
        "judge": (0, episodes),
        "guard": (0, episodes * SERVICE_CALLS),
        "demonstrator": (counts["demonstrated"], counts["demonstrated"] * USER_TURNS[1] * demonstrator.ATTEMPTS),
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
