"""Scoring a stored run again, into a new folder. The agent and the user are not called."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from driftsim.core.background import blocking, in_background
from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.errors import InputError, ProviderError
from driftsim.core.own_code import in_one_folder
from driftsim.core.records import Case, Rejection
from driftsim.core.seeds import digest
from driftsim.environments.registry import backend_of, for_an_agent
from driftsim.jobs.options import FilePath, ScoreOptions
from driftsim.jobs.pipeline.fingerprints import scoring_settings
from driftsim.jobs.pipeline.options import Options
from driftsim.jobs.pipeline.recording import recording
from driftsim.jobs.score_logs import ScoreLogsJob
from driftsim.models.model import Model
from driftsim.models.prompts import Prompts
from driftsim.models.protocol import ModelName
from driftsim.perturbations.cases import as_a_case
from driftsim.reports.summary import Summary
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.scheduling import run_in_order
from driftsim.runs.writer import Row, RunWriter
from driftsim.scoring.replaying import replayed
from driftsim.scoring.rubric import with_conduct_scored
from driftsim.scoring.success import graded
from driftsim.studies.protocol import study_in, study_named

_OWN_TOOLS = "Calls to your own functions are not made again, so those episodes keep their success or failure."


class ScoreJob:
    def __init__(self, run: Path, out: Path, options: Options) -> None:
        if options.tasks.tools or options.tasks.redact or options.dialogues.risky:
            raise InputError(f"{run}: this is a run, and tools, risky and redact are for outside transcripts")
        self._manifest = folder.read_manifest(run)
        if run.resolve() == out.resolve():
            raise InputError(f"{out}: this is the run to be scored, which stays as it is. Choose another --out")
        if not any(folder.read_rows(run / folder.EPISODES)):
            raise InputError(f"{run}: it holds no episodes to score. `driftsim evaluate` plays its cases")
        self._run, self._options, self._tallies = run.absolute(), options, Tallies(out)
        self._played: dict[str, Any] = self._manifest["settings"].get(folder.DIALOGUE_SETTINGS, {})
        self._study, self._rubric = study_in(run), options.dialogues.rubric()
        self._pool = options.models.pool(self._tallies.notices)
        role, prompts = options.models.by_role()["judge"], Prompts(options.models.prompts)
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
        if any(event.kind == "shared_database" for event in episode.events):
            self._notify("An agent's own connections were not recorded, so its episodes keep their success or failure.")
            return episode
        if episode.graded_by == "judge" and not self._judge:
            self._notify("No judge model was given, so the episodes that one graded keep its verdict.")
            return episode
        with closing(await for_an_agent(backend, lambda: replayed(episode, case))) as environment:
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
            self._options.running.progress("Episodes", finished, total)

        concurrency = self._options.models.concurrency
        await run_in_order(folder.read_episodes(self._run), score_one, write, concurrency=concurrency)

    async def run(self) -> Tallies:
        if self._judge:
            self._pool.check(self._judge.name, self._judge.settings)
        tallies, commands = self._tallies, [*self._manifest.get("commands", ()), "driftsim score RUN --out DIR"]
        async with recording(self._study, tallies, self._pool, self._options, self._settings(), commands) as (run, _):
            await self._score_all(run)
        return tallies


def score_job(run: FilePath, out: FilePath, given: Mapping[str, object]) -> ScoreJob | ScoreLogsJob:
    """This imports the user's scorers, which may start a loop. So it is never done on our loop."""
    if unknown := given.keys() - ScoreOptions.__annotations__.keys():
        raise InputError(f"option '{min(unknown)}': score has no such option")
    kind = ScoreJob if (Path(run) / folder.MANIFEST).exists() else ScoreLogsJob
    with in_one_folder():
        return kind(Path(run), Path(out), Options.checked(study_named("rise"), given))


async def ascore(run: FilePath, *, out: FilePath, **options: Unpack[ScoreOptions]) -> Summary:
    """The async form of `score`."""
    job = await asyncio.to_thread(score_job, run, out, options)
    return (await in_background(job.run())).summary()


def score(run: FilePath, *, out: FilePath, **options: Unpack[ScoreOptions]) -> Summary:
    """Score a stored run again with today's graders, or score transcripts that were recorded elsewhere.

    Args:
        run: A run folder, or a file or folder of logged chats. It is only read.
        out: The new run folder. If it holds this job already, only what is missing is done.
        options: Those of the command, which `ScoreOptions` lists.
    """
    return blocking(score_job(run, out, options).run()).summary()
