"""Holding a run's dialogues, and leaving alone those that it already has."""

from driftsim.core.episodes import Episode, OwnCall
from driftsim.jobs.setup import Setup
from driftsim.reports.summary import Summary
from driftsim.runs import folder
from driftsim.runs.plans import Plan, run_episode
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import RunWriter


async def hold_dialogues(setup: Setup, run: RunWriter, summary: Summary) -> None:
    options, cases = setup.options, list(folder.read_cases(run.folder))
    summary.planned = sum(1 for _ in setup.plans(cases))
    run.note_planned(None if summary.unfinished_tasks else summary.planned)
    if options.retry_agent_errors:
        run.reopen(episode.id for episode in folder.read_episodes(run.folder) if episode.status == "agent_error")
    finished = 0

    async def play(plan: Plan) -> Episode | None:
        episode = None
        if run.has(Episode, episode_id := plan.id):
            summary.reused_episodes += 1
        elif run.has(OwnCall, episode_id) and not options.rerun_cut_off:
            summary.cut_off += 1
        else:
            episode = await run_episode(plan)
            if run.has(OwnCall, episode_id):  # It could not safely be run again, so it does not wait in line.
                run.add(episode)
        return episode

    def write(episode: Episode | None) -> None:
        nonlocal finished
        if episode:
            run.add(episode)
        finished += 1
        options.progress("Dialogues", finished, summary.planned)

    plans = setup.plans(cases, lambda episode: run.add(OwnCall(id=episode)))
    await run_in_order(plans, play, write, concurrency=setup.concurrency)
