"""From one imported task to its rows: verified, filtered and perturbed."""

from driftsim.core.errors import ProviderError, Rejected
from driftsim.core.records import Case, Rejection, Task
from driftsim.dialogue.config import DialogueConfig
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.environments.registry import backend_of, working_in
from driftsim.jobs.pipeline.inputs import is_wanted
from driftsim.jobs.pipeline.setup import Setup
from driftsim.personas.persona import load_persona
from driftsim.perturbations import model_frames
from driftsim.perturbations.cases import proved_cases
from driftsim.perturbations.model_openings import reworded
from driftsim.perturbations.tasks import check_determined, run_and_frame
from driftsim.perturbations.unsolved import frame_unsolved


async def _framed(task: Task, setup: Setup) -> Task:
    model, seed = setup.frames, setup.options.seed
    if not task.solution:
        return frame_unsolved(task, await model_frames.details_in(model, task, draw=seed) if model else ())
    framed = await working_in(backend_of(task), lambda: run_and_frame(task, seed))
    grounded = await model_frames.ground_the_rest(model, framed, draw=seed) if model else framed
    return await working_in(backend_of(grounded), lambda: check_determined(grounded))


async def _past_the_oracles(task: Task, setup: Setup) -> Task:
    """Raises `Rejected` unless enough of the oracle models solve the clean instruction."""
    if not task.solution:
        raise Rejected("the oracle filter cannot grade it: it has no reference solution")
    solved_by, options = {}, setup.options
    for agent in setup.oracles:
        config = DialogueConfig(seed=options.seed, max_turns=options.max_turns)
        episode = await run_episode(Plan(task, load_persona("rational"), agent, config=config))
        if episode.success is None:
            raise ProviderError(episode.error)
        solved_by[agent.name] = episode.success
    if (count := sum(solved_by.values())) < setup.oracle_min:
        who = ", ".join(f"{name} {'solved it' if solved else 'failed'}" for name, solved in solved_by.items())
        raise Rejected(f"too few oracle models solve it: {count}, where {setup.oracle_min} must. {who}")
    return task.model_copy(update={"solved_by": solved_by})


async def rows_for(item: Task | Rejection, cases: list[Case] | None, setup: Setup) -> list[Task | Case | Rejection]:
    """`cases` are its own, if they are made already. A kept task comes last, since its row marks it as finished."""
    if isinstance(item, Rejection):
        return [item]
    try:
        task = item if cases else await _framed(item, setup)
        task = await _past_the_oracles(task, setup) if setup.oracles else task
    except Rejected as reason:
        return [Rejection(id=item.id, stage="task", source=item.source, reason=str(reason))]
    if cases:
        return [*cases, task]
    rows: list[Task | Case | Rejection] = []
    options = setup.options
    for made in await working_in(backend_of(task), lambda: list(proved_cases(task, seed=options.seed))):
        if isinstance(made, Rejection):
            rows.append(made)
        elif not is_wanted(made[0], options.faults):
            continue
        elif setup.faults:
            rows += await reworded(setup.faults, *made, variants=options.variants, seed=options.seed)
        else:
            rows.append(made[0])
    return [*rows, task]
