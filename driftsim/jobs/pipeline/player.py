"""Playing a run's episodes, in the process that owns its folder or in a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from driftsim.core.episodes import OwnCall
from driftsim.core.records import Case
from driftsim.dialogue.plans import Plan, run_episode
from driftsim.jobs.pipeline.setup import Setup
from driftsim.runs.writer import EpisodeRow, Row


class Player:
    def __init__(self, setup: Setup, write_now: Callable[[Row], object]) -> None:
        config = replace(setup.players.config, on_own_call=self._before_an_own_call)
        self._study, self._players, self._write_now = setup.study, replace(setup.players, config=config), write_now
        self._with_own_calls = set[str]()

    def _before_an_own_call(self, episode: str) -> None:
        if episode not in self._with_own_calls:
            self._write_now(OwnCall(id=episode))
            self._with_own_calls.add(episode)

    def plans(self, cases: Sequence[Case]) -> Iterator[Plan]:
        return self._study.plans(cases, self._players) if self._study.plans else iter(())

    async def play(self, plan: Plan) -> EpisodeRow:
        episode = await run_episode(plan)
        row = EpisodeRow(episode.id, episode.model_dump_json())
        if row.id in self._with_own_calls:  # It could not safely be run again, so it does not wait in line.
            self._write_now(row)
            self._with_own_calls.remove(row.id)
        return row
