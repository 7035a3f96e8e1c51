"""What surrounds the work of any job that writes a run: the folder, the cache, a stop, and the report."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from driftsim.core.errors import RunStopped
from driftsim.jobs.pipeline.options import Options
from driftsim.models.pool import Pool
from driftsim.reports.live_reader import LiveReader
from driftsim.reports.tallies import Tallies
from driftsim.runs import folder
from driftsim.runs.writer import RunWriter
from driftsim.studies.protocol import Study


@asynccontextmanager
async def recording(
    study: Study, tallies: Tallies, pool: Pool, options: Options, settings: dict[str, Any], commands: Sequence[str]
) -> AsyncIterator[tuple[RunWriter, LiveReader]]:
    """A job that is stopped still ends normally, with the reason in its tallies."""
    try:
        with (
            RunWriter(tallies.folder, settings, fresh=options.running.fresh, commands=commands) as run,
            LiveReader(tallies, study.reporter(run.folder), study.view) as reader,
        ):
            pool.keep_records(options.models.cache or run.folder / folder.CACHE, run.add)
            try:
                yield run, reader
            except RunStopped as stop:
                tallies.stopped = stop
            tallies.cached_calls = pool.cached_calls
            reader.finish(with_report=bool(study.plans))
    finally:
        await pool.close()
