"""Scoring a stored run again, into a new folder. The agent and the user are not called."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from driftsim.core.background import blocking, in_background
from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import InputError, ProviderError, RunStopped
from driftsim.core.records import Case, Rejection
from driftsim.core.seeds import digest
from driftsim.environments.registry import backend_of, working_in
from driftsim.jobs.pipeline.fingerprints import scoring_settings
from driftsim.jobs.pipeline.options import FilePath, Options, ScoreOptions, checked
from driftsim.jobs.pipeline.setup import pool_for, rubric_for
from driftsim.jobs.studies import STUDIES
from driftsim.models.model import Model
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.models.settings import role_settings
from driftsim.perturbations.cases import as_a_case
from driftsim.reports.live_reader import LiveReader
from driftsim.reports.summary import Summary
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import Row, RunWriter
from driftsim.scoring.replaying import replayed
from driftsim.scoring.rubric import with_conduct_scored
from driftsim.scoring.success import graded

_OWN_TOOLS = "Calls to your own functions are not made again, so those episodes keep their success or failure."


class _Rescoring:
    def __init__(self, run: Path, out: Path, options: Options) -> None:
        self._manifest = folder.read_manifest(run)
        if run.resolve() == out.resolve():
            raise InputError(f"{out}: this is the run to be scored, which stays as it is. Choose another --out")
        if not any(folder.read_rows(run / folder.EPISODES)):
            raise InputError(f"{run}: it holds no episodes to score. `driftsim evaluate` plays its cases")
        self._run, self._options, self._tallies = run, options, Tallies(out)
        self._played: dict[str, Any] = self._manifest["settings"].get(folder.DIALOGUE_SETTINGS, {})
        self._study = STUDIES.get(folder.study_of(run), STUDIES["generate"])
        self._pool, self._rubric = pool_for(options, self._tallies.notices), rubric_for(options)
        role, prompts = role_settings(options.model, options.roles)["judge"], Prompts(options.prompts)
        self._judge = Model("judge", ModelName.parse(role.model), role, prompts, self._pool) if role.model else None

    def _settings(self) -> dict[str, Any]:
        episodes = digest([row["id"] for _, row in folder.read_rows(self._run / folder.EPISODES)])
        scoring = scoring_settings(self._rubric, self._judge) | {"scored_again": digest(self._manifest, episodes)}
        return {**self._manifest["settings"], folder.DIALOGUE_SETTINGS: self._played | scoring}

    def _notify(self, notice: str) -> None:
        if notice not in self._tallies.notices:
            self._tallies.notices.append(notice)

    async def _graded(self, episode: Episode, case: Case) -> Episode:
        backend = backend_of(case.task)
        if backend.users_own:
            self._notify(_OWN_TOOLS)
            return episode
        if episode.graded_by == "judge" and not self._judge:
            self._notify("No judge model was given, so the episodes that one graded keep its verdict.")
            return episode
        with closing(await working_in(backend, lambda: replayed(episode, case))) as environment:
            return await graded(episode, case, environment, self._judge)

    async def _scored(self, episode: Episode, case: Case) -> Episode:
        if episode.status not in RETRIED and (own_part := self._study.score_again):
            episode = own_part(case, with_conduct_scored(await self._graded(episode, case), case))
        return self._rubric.applied(episode, case)

    def _copy_cases(self, writer: RunWriter) -> dict[str, Case]:
        """By the id of a case or, for the clean instruction, of its task."""
        cases = {case.id: case for case in folder.read_cases(self._run)}
        tasks = list(folder.each_task(self._run, remembers=None))
        rejected = (Rejection(**row) for _, row in folder.read_rows(self._run / folder.REJECTED))
        rows: list[Row] = [*rejected, *cases.values(), *tasks]
        for row in rows:
            writer.add(row)
        return cases | {task.id: as_a_case(task) for task in tasks}

    async def _score_all(self, writer: RunWriter) -> None:
        cases, tallies, finished = self._copy_cases(writer), self._tallies, 0
        total = len({row["id"] for _, row in folder.read_rows(self._run / folder.EPISODES)})
        writer.note_planned(self._manifest.get("planned"))

        async def score_one(episode: Episode) -> Episode | None:
            if writer.has(Episode, episode.id):
                tallies.reused_episodes += 1
                return None
            if (case := cases.get(episode.case_id or episode.task_id)) is None:
                raise InputError(f"{self._run}: the case of episode {episode.id} is missing from {folder.CASES}")
            try:
                return await self._scored(episode, case)
            except ProviderError as error:
                unscored = {"status": "provider_error", "error": str(error), "success": None, "cause": None}
                return episode.model_copy(update=unscored)

        def write(episode: Episode | None) -> None:
            nonlocal finished
            if episode:
                writer.add(episode)
            finished += 1
            self._options.progress("Episodes", finished, total)

        await run_in_order(folder.read_episodes(self._run), score_one, write, concurrency=self._options.concurrency)

    async def run(self) -> Tallies:
        tallies, options = self._tallies, self._options
        commands = [*self._manifest.get("commands", ()), "driftsim score RUN --out DIR"]
        try:
            if self._judge:
                self._pool.check(self._judge.name, self._judge.settings)
            with (
                RunWriter(tallies.folder, self._settings(), fresh=options.fresh, commands=commands) as writer,
                LiveReader(tallies) as reader,
            ):
                self._pool.keep_records(options.cache or writer.folder / folder.CACHE, writer.add)
                try:
                    await self._score_all(writer)
                except RunStopped as stop:
                    tallies.stopped = stop
                tallies.cached_calls = self._pool.cached_calls
                reader.finish(with_report=True)
                return tallies
        finally:
            await self._pool.close()


def _set_up(run: FilePath, out: FilePath, given: dict[str, Any]) -> _Rescoring:
    """This imports the user's scorers, which may start a loop. So it is never done on a loop of ours."""
    if unknown := given.keys() - ScoreOptions.__annotations__.keys():
        raise InputError(f"option '{min(unknown)}': score has no such option")
    return _Rescoring(Path(run), Path(out), checked(given))


def score_run(run: FilePath, out: FilePath, given: dict[str, Any]) -> Tallies:
    """It returns even if the job was stopped."""
    return blocking(_set_up(run, out, given).run())


async def ascore(run: FilePath, *, out: FilePath, **options: Unpack[ScoreOptions]) -> Summary:
    """The async form of `score`."""
    job = await asyncio.to_thread(_set_up, run, out, dict(options))
    return (await in_background(job.run())).summary()


def score(run: FilePath, *, out: FilePath, **options: Unpack[ScoreOptions]) -> Summary:
    """Score a stored run again with today's graders, and with any judge, scorers and weights.

    Args:
        run: A run folder. It is only read.
        out: The new run folder. If it holds this job already, only what is missing is done.
        options: Those of the command, which `ScoreOptions` lists.
    """
    return score_run(run, out, dict(options)).summary()
