"""Holding a run's dialogues, and leaving alone those that it already has."""

from collections.abc import Callable, Iterator
from itertools import groupby, islice

from driftsim.core.episodes import Episode
from driftsim.core.records import Case
from driftsim.dialogue.plans import Plan
from driftsim.jobs.pipeline.player import Player
from driftsim.jobs.pipeline.setup import Setup
from driftsim.jobs.pipeline.workers import Workers
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import EpisodeRow, RunWriter

_READ_BACK_EVERY = 64

Ticket = tuple[Plan, list[Case], int]
"""A plan, and what a worker needs to make it again: its task's cases, and its place among their plans."""


async def hold_dialogues(
    setup: Setup, run: RunWriter, tallies: Tallies, workers: Workers | None, read_back: Callable[[], None]
) -> None:
    options, player, finished = setup.options.running, Player(setup, run.add), 0

    # An earlier command may have left more tasks here than this one's limit.
    kept = (row["id"] for _, row in folder.read_rows(run.folder / folder.TASKS))
    chosen = set(islice((task for task in kept if task not in setup.inputs.unused), options.limit))

    def tickets() -> Iterator[Ticket]:
        wanted = (case for case in folder.read_cases(run.folder) if case.task_id in chosen)
        for _, group in groupby(wanted, lambda case: case.task_id):
            cases = list(group)
            yield from ((plan, cases, at) for at, plan in enumerate(player.plans(cases)))

    # An earlier command may have played episodes that this one does not plan, as in another format.
    planned, others = 0, {row["id"] for _, row in folder.read_rows(run.folder / folder.EPISODES)}
    for plan, _, _ in tickets():
        planned += 1
        if others:
            others.discard(plan.id)
    tallies.planned = planned + len(others)
    run.note_planned(None if tallies.unfinished_tasks else tallies.planned)
    if options.retry_agent_errors:
        run.reopen(episode.id for episode in folder.read_episodes(run.folder) if episode.status == "agent_error")
    elsewhere = workers and workers.for_episodes(planned)

    async def play(ticket: Ticket) -> EpisodeRow | None:
        plan, row = ticket[0], None
        if run.has(Episode, episode_id := plan.id):
            tallies.reused_episodes += 1
        elif run.lacks(episode_id, even_if_cut_off=options.rerun_cut_off):
            row = await (elsewhere(ticket[1:]) if elsewhere else player.play(plan))
        tallies.cut_off += not row and not run.has(Episode, episode_id)
        return row

    def write(row: EpisodeRow | None) -> None:
        nonlocal finished
        if row:
            run.add(row)
        if finished % _READ_BACK_EVERY == 0:
            read_back()
        finished += 1
        options.progress("Dialogues", finished, planned)

    await run_in_order(tickets(), play, write, concurrency=(elsewhere or setup).concurrency)
