"""The states that a database reaches, and how each differs from the first."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, Generic, TypeVar

from driftsim.environments.base import Result
from driftsim.environments.sql.changes import Difference
from driftsim.environments.sql.database import Database, QueryError

MAX_REMEMBERED = 2_000
BY_CHANCE = re.compile(r"(?i)random")
_NOT_ONLY_A_READ = re.compile(r"(?is)\A(?!\s*(?:select|with)\b)|;\s*\S|\b(?:insert|update|delete|into)\b")

D = TypeVar("D", bound=Database)
T = TypeVar("T")
Writes = tuple[str, ...]
"""The SQL that leads to a state."""


class States(ABC, Generic[D]):
    """The clock is stopped, so the same SQL always reaches the same state, and each is worked out once."""

    def __init__(self, start: D) -> None:
        self.start = start
        """It refuses every write, so that episodes can share it."""
        self.results: dict[tuple[Writes, str, str], Result] = {}
        self.verdicts: dict[tuple[Writes, Writes], bool] = {}
        self._wanted: dict[Writes, Difference | None] = {}

    @abstractmethod
    def new_copy(self) -> D: ...

    @abstractmethod
    def difference(self, database: D, *, most: int | None = None) -> Difference | None:
        """It may give None as soon as far more than `most` rows are seen to differ."""

    @abstractmethod
    def read(self, work: Callable[[Database], T]) -> T:
        """On the state that every episode starts from."""

    def may_write(self, query: str) -> bool:
        return bool(_NOT_ONLY_A_READ.search(query))

    def copy(self, writes: Writes = ()) -> D:
        database = self.new_copy()
        for query in writes:
            with suppress(QueryError):
                database.run(query, limit=1)
        return database

    @staticmethod
    def remember(memory: dict[Any, Any], key: object, value: object) -> None:
        if len(memory) >= MAX_REMEMBERED:
            memory.clear()
        if not BY_CHANCE.search(str(key)):
            memory[key] = value

    def wanted(self, writes: Writes) -> Difference:
        if (found := self._wanted.get(writes)) is None and writes:
            with closing(self.copy(writes)) as database:
                found = self.difference(database)
            self.remember(self._wanted, writes, found)
        return found or {}
