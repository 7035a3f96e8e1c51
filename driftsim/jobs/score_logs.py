"""Scoring transcripts that were recorded elsewhere, into a run folder. No model is called."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from driftsim.core.episodes import Episode
from driftsim.core.errors import InputError, Rejected, describe_invalid
from driftsim.core.files import Row
from driftsim.core.records import Case, Rejection
from driftsim.core.seeds import digest
from driftsim.importers.base import Given, Source
from driftsim.importers.chats.layouts import Chat
from driftsim.importers.chats.logs import Logs
from driftsim.importers.chats.tasks import service_for
from driftsim.importers.registry import rejection, rows_of, sources_in
from driftsim.jobs.pipeline.fingerprints import scoring_settings
from driftsim.jobs.pipeline.options import Options
from driftsim.jobs.pipeline.recording import recording
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.studies.logs import episodes
from driftsim.studies.logs.study import STUDY

_LAYOUTS = "OpenAI's, Anthropic's or ShareGPT's messages, OpenTelemetry GenAI spans, or tau2-bench's results"


class ScoreLogsJob:
    def __init__(self, path: Path, out: Path, options: Options) -> None:
        if options.models.model or options.models.roles:
            raise InputError("outside transcripts are read by rules alone, so no model can be given")
        self._options, self._rubric, self._tallies = options, options.dialogues.rubric(), Tallies(out)
        self._logs, self._seen = Logs(redact=options.tasks.redact), Counter[str]()
        given = Given(tools=options.tasks.tools)
        sources = sources_in(path, given) if path.is_dir() else [Source(path, path.name, given)]
        self._rows = [row for source in sources for row in self._read(source, is_one_of_many=path.is_dir())]
        if all(isinstance(row, Rejection) for row in self._rows):
            first = next((f" {row.source}: {row.reason}" for row in self._rows if isinstance(row, Rejection)), "")
            raise InputError(f"{path}: this is neither a run folder nor a log of {_LAYOUTS}.{first}")

    def _read(self, source: Source, *, is_one_of_many: bool) -> Iterator[tuple[Case, Episode] | Rejection]:
        try:
            found = self._logs.chats(rows_of(source.path, source.given), source)
        except InputError as error:
            if not is_one_of_many:
                raise
            found = [Row(1, problem=f"the file cannot be read: {error}")]
        chats = [one for one in found if isinstance(one, Chat)]
        for one in found or [Row(1, problem="the file holds no chat")]:
            try:
                if isinstance(one, Row):
                    raise Rejected(one.problem)
                self._seen[same := digest(one.messages, one.agent)] += 1
                service, where = service_for(one, chats, source), f"{source.name}:{one.line}"
                yield episodes.rows_of(one, where, self._seen[same], service, self._options.dialogues.risky)
            except (Rejected, ValidationError) as error:
                reason = (
                    str(error) if isinstance(error, Rejected) else f"its tools are malformed: {describe_invalid(error)}"
                )
                yield rejection(source, one.line, reason)

    async def run(self) -> Tallies:
        scored = [row for row in self._rows if not isinstance(row, Rejection)]
        settings = {
            "seed": 0,
            "input": {"hash": digest(sorted(episode.model_dump_json() for _, episode in scored))},
            folder.DIALOGUE_SETTINGS: {"study": STUDY.name, **scoring_settings(self._rubric, None)},
        }
        tallies = self._tallies
        tallies.notices, tallies.planned = self._logs.notices, len(scored)
        pool, commands = self._options.models.pool(tallies.notices), ["driftsim score LOGS --out DIR"]
        async with recording(STUDY, tallies, pool, self._options, settings, commands) as (run, _):
            run.note_planned(len(scored))
            for row in self._rows:
                if isinstance(row, Rejection):
                    run.add(row)
                    continue
                case, episode = row
                own = self._rubric.applied(episode, case)
                run.add(case)
                run.add(case.task.model_copy(update={"format": self._logs.format}))
                run.add(own.model_copy(update={"scores": episode.scores | own.scores}))
        return tallies
