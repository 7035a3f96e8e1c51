"""Reading a job's episodes back while it runs, so that little of its report is left for the end."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Self

from driftsim.core.episodes import Episode
from driftsim.reports.page import write_page
from driftsim.reports.parts import Reporter
from driftsim.reports.tallies import Tallies
from driftsim.reports.transcripts import Transcripts, View
from driftsim.runs import folder


class LiveReader:
    """One pass serves the tallies, the scores and the page."""

    def __init__(self, tallies: Tallies, reporter: Reporter, view: View) -> None:
        self._run, self._tallies = tallies.folder, tallies
        self._episodes = folder.EpisodeReader(self._run)
        self._reporter, self._view = reporter, view
        self._has_cases = False

    def __enter__(self) -> Self:
        self._spool = TemporaryFile(dir=self._run)
        self._transcripts = Transcripts(self._run, self._spool, self._view)
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def _take(self, episodes: Iterator[Episode]) -> None:
        if not self._has_cases:  # They are all written before the first episode is.
            self._has_cases = True
            self._tallies.count_cases()
        for episode in episodes:
            self._tallies.count_episode(episode)
            self._transcripts.add(episode)
            self._reporter.add([episode])

    def catch_up(self) -> None:
        self._take(self._episodes.so_far())

    def finish(self, *, with_report: bool) -> None:
        self._take(self._episodes.rest())
        self._tallies.count_calls()
        if with_report:
            self._tallies.report = self._reporter.report()
            write_page(self._run / folder.REPORT, self._run, self._tallies.report, self._transcripts)
