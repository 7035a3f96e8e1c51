"""Reading a job's episodes back while it runs, so that little of its report is left for the end."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Self

from driftsim.core.episodes import Episode
from driftsim.reports.page import write_page
from driftsim.reports.reading import OWN_REPORTS, read_report
from driftsim.reports.tallies import Tallies
from driftsim.reports.transcripts import Transcripts
from driftsim.runs import folder
from driftsim.studies.rise.report import report_on
from driftsim.studies.rise.scores import Scores


class LiveReader:
    """One pass serves the tallies, the scores and the page."""

    def __init__(self, tallies: Tallies) -> None:
        self._run, self._tallies = tallies.folder, tallies
        self._episodes = folder.EpisodeReader(self._run)
        self._scores = None if folder.study_of(self._run) in OWN_REPORTS else Scores(self._run)
        self._has_cases = False

    def __enter__(self) -> Self:
        self._spool = TemporaryFile(dir=self._run)
        self._transcripts = Transcripts(self._run, self._spool)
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
            if self._scores:
                self._scores.add([episode])

    def catch_up(self) -> None:
        self._take(self._episodes.so_far())

    def finish(self, *, with_report: bool) -> None:
        self._take(self._episodes.rest())
        self._tallies.count_calls()
        if with_report:
            self._tallies.report = report_on(self._run, self._scores) if self._scores else read_report(self._run)
            write_page(self._run, self._tallies.report, self._transcripts)
