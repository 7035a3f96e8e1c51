"""From an imported task to one that faults can be made in: with its goal and its frame, and verified."""

from driftsim.core.records import Task, Wish
from driftsim.environments.registry import backend_of, working_in
from driftsim.models.model import Model
from driftsim.perturbations import model_frames
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.perturbations.unsolved import frame_unsolved
from driftsim.simulator.goal import Goal
from driftsim.simulator.scenarios.by_model import goal_from
from driftsim.simulator.scenarios.by_rules import goal_by_rules


def with_goal(task: Task, goal: Goal) -> Task:
    """Only a fault hides a fact. The others are background, which is told when asked."""
    facts = tuple(fact.model_copy(update={"hidden": False}) for fact in goal.facts)
    steps = (Wish(request=goal.request), *goal.wishes) if goal.wishes else ()
    return task.model_copy(update={"instruction": goal.request, "facts": facts, "steps": steps})


def verified(task: Task, seed: int = 0) -> Task:
    """For a task whose instruction is a request already. Raises `Rejected`."""
    return check_determined(run_and_frame(task, seed)) if task.has_a_reference else frame_unsolved(task)


def framed_by_rules(task: Task, seed: int = 0) -> Task:
    return verified(with_goal(task, goal_by_rules(task.scenario)) if task.scenario else task, seed)


async def framed(task: Task, model: Model | None, seed: int) -> Task:
    if model is None:
        return await working_in(backend_of(task), lambda: framed_by_rules(task, seed))
    if task.scenario:
        return verified(with_goal(task, await goal_from(task.scenario, model, draw=seed)), seed)
    if not task.has_a_reference:
        return frame_unsolved(task, await model_frames.details_in(model, task, draw=seed))
    ran = await working_in(backend_of(task), lambda: run_and_frame(task, seed))
    grounded = await model_frames.ground_the_rest(model, ran, draw=seed)
    return await working_in(backend_of(grounded), lambda: check_determined(grounded))
