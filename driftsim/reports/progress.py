"""How far a run has got."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from driftsim.core.episodes import RETRIED, Episode
from driftsim.core.records import Record, only_if_set
from driftsim.runs import folder


class Counts(Record):
    planned: int
    scored: int
    errored: int
    agent_errors: int
    """Among the errored. They count as failures, and the rest are tried again on resume."""
    missing: int
    json_actions: int | None = only_if_set()
    """Episodes in which a model agent went over to JSON actions."""


class Progress:
    """It counts the episodes as they are read."""

    def __init__(self, run: Path) -> None:
        self._run, self._statuses = run, Counter[str]()
        self._json_actions = 0

    def counted(self, episodes: Iterable[Episode]) -> Iterator[Episode]:
        """Those that tell something about the agent."""
        for episode in episodes:
            self._statuses[episode.status] += 1
            self._json_actions += any(event.kind == "json_actions" for event in episode.events)
            if episode.status not in RETRIED:
                yield episode

    @cached_property
    def _planned(self) -> int:
        return int(folder.read_manifest(self._run).get("planned") or 0)

    @property
    def counts(self) -> Counts:
        held, scored = self._statuses.total(), self._statuses["scored"]
        planned, own = max(self._planned, held), self._statuses["agent_error"]
        return Counts(
            planned=planned,
            scored=scored,
            errored=held - scored,
            agent_errors=own,
            missing=planned - held,
            json_actions=self._json_actions or None,
        )

    @property
    def finished(self) -> bool:
        counts = self.counts
        return bool(self._planned) and counts.scored + counts.agent_errors == counts.planned
