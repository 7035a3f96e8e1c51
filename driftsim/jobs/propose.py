"""Tasks from nothing but a database or tools: proposed by rules or a model, verified, and written as a task file."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import yaml

from driftsim.core import writing
from driftsim.core.background import blocking, in_background
from driftsim.core.errors import InputError, Rejected
from driftsim.core.records import Call, Rejection, Task
from driftsim.core.seeds import shuffled, stream
from driftsim.environments.base import Conditions
from driftsim.environments.registry import backend_of
from driftsim.environments.sql.backend import SqlBackend
from driftsim.importers.base import Given, Source
from driftsim.importers.databases import environment_for, given_database
from driftsim.importers.proposing.by_model import AT_ONCE, proposed_by
from driftsim.importers.proposing.from_schemas import tasks_for_tool
from driftsim.importers.proposing.from_tables import tasks_for_table
from driftsim.importers.registry import task_from
from driftsim.importers.services import given_service
from driftsim.jobs.options import FilePath
from driftsim.jobs.pipeline.framing import verified
from driftsim.models.model import Model, unless_rules

Row = dict[str, Any]

_TRIES_FOR_A_TASK = 4
_BOOKKEEPING = re.compile(r"(?i)^_|migration|^alembic_version$|^flyway_|^databasechangelog")
"""The tables of a framework, about which no user asks."""


@dataclass(frozen=True)
class Proposed:
    """What `propose` wrote."""

    path: Path
    tasks: list[Row]
    rejected: dict[str, int]
    """How many proposals failed verification, for each kind of reason."""


@dataclass
class _Subject:
    """One table or tool."""

    name: str
    described: str
    by_rules: Iterator[Row]
    earlier: list[str] = field(default_factory=list)


def _tables(source: Source, seed: int) -> tuple[list[_Subject], str]:
    fixture = given_database(source)
    try:
        backend = backend_of(
            Task(id="", instruction="", source="", environment=environment_for(fixture), fixture=fixture)
        )
    except Rejected as reason:
        raise InputError(str(reason)) from None
    assert isinstance(backend, SqlBackend)
    subjects, environment = [], backend.open(Conditions())
    for table in (table for table in backend.schema.values() if not _BOOKKEEPING.search(table.name)):
        shown = environment.call(Call(tool="describe_table", arguments={"table": table.name})).text
        rules = tasks_for_table(backend.database, table, stream(seed, table.name))
        name = f"{table.name}({', '.join(column.name for column in table.columns)})"
        subjects.append(_Subject(name, f"Table {table.name}\n{shown}", rules))
    return subjects, "PostgreSQL" if backend.database.dialect == "postgres" else "SQLite"


def _tools(source: Source, seed: int) -> list[_Subject]:
    given = given_service(source)
    assert given
    return [
        _Subject(tool.name, json.dumps(tool.function_schema), tasks_for_tool(given[1], tool, stream(seed, tool.name)))
        for tool in given[1].tools
    ]


class _Proposer:
    def __init__(self, database: FilePath | None, tools: FilePath | None, out: Path, size: int, seed: int) -> None:
        if (database is None) == (tools is None):
            raise InputError("give either a database or tools to propose tasks for")
        if size < 1 or out.suffix not in (".yaml", ".yml"):
            raise InputError("the size is at least 1, and the file's name ends in .yaml")
        if out.exists():
            raise InputError(f"{out}: this file exists, and may hold your edits. Choose another --out")
        given = Given(database=str(database) if database else None, tools=str(tools) if tools else None)
        self._source, self._size, self._seed = Source(out, out.name, given), size, seed
        subjects, self._engine = _tables(self._source, seed) if database else (_tools(self._source, seed), "")
        self._subjects = shuffled(subjects, stream(seed, "subjects"))
        self._kept, self._rejected, self._seen = list[Row](), Counter[str](), set[str]()

    def _keep_if_verified(self, row: Row) -> None:
        if len(self._kept) == self._size or (work := json.dumps(row.get("solution") or row["calls"])) in self._seen:
            return
        self._seen.add(work)
        try:
            if isinstance(task := task_from(row, self._source), Rejection):
                raise Rejected(task.reason)
            verified(task, self._seed)
        except Rejected as reason:
            self._rejected[str(reason).partition(":")[0]] += 1
        else:
            calls = [{"name": call.tool, "arguments": call.arguments} for call in task.solution]
            self._kept.append(row if self._engine else row | {"calls": calls})

    async def _next_rows(self, subject: _Subject, model: Model | None, draw: object) -> list[Row]:
        if model is None:
            return list(islice(subject.by_rules, 1))
        others = ", ".join(one.name for one in self._subjects if one is not subject) if self._engine else ""
        rows = await proposed_by(model, subject.described, others[:4_000], self._engine, subject.earlier, draw)
        subject.earlier += [row["instruction"] for row in rows]
        return rows

    async def run(self, model: Model | None) -> Proposed:
        """Tables or tools take turns, so that a small size still covers many."""
        tries = 0
        for round_ in range(self._size * _TRIES_FOR_A_TASK):
            if (
                not (room := self._size - len(self._kept))
                or tries >= (self._size + len(self._subjects)) * _TRIES_FOR_A_TASK
            ):
                break
            asked = self._subjects[: -(-room // 2)] if model else self._subjects
            self._subjects = [*self._subjects[len(asked) :], *asked]
            found = await asyncio.gather(*(self._next_rows(one, model, (self._seed, round_)) for one in asked))
            for row in filter(None, chain.from_iterable(zip_longest(*found))):
                await asyncio.to_thread(self._keep_if_verified, row)
            tries += len(asked) * AT_ONCE if model else sum(map(len, found))
        return self._written()

    def _written(self) -> Proposed:
        if not self._kept:
            reason = next(iter(self._rejected), "no table has varied rows, and no tool has arguments")
            raise InputError(f"no task could be proposed: {reason}")
        with writing.failures_named(path := self._source.path):
            writing.write(path, yaml.safe_dump(self._kept, sort_keys=False, allow_unicode=True, width=120).encode())
        return Proposed(path, self._kept, dict(self._rejected.most_common()))


async def apropose(
    *,
    out: FilePath,
    database: FilePath | None = None,
    tools: FilePath | None = None,
    size: int = 40,
    seed: int = 0,
    model: str | None = None,
) -> Proposed:
    """The async form of `propose`."""
    proposer = await asyncio.to_thread(_Proposer, database, tools, Path(out), size, seed)
    return await in_background(proposer.run(unless_rules("frames", model, None)))


def propose(
    *,
    out: FilePath,
    database: FilePath | None = None,
    tools: FilePath | None = None,
    size: int = 40,
    seed: int = 0,
    model: str | None = None,
) -> Proposed:
    """Propose tasks with reference solutions, and write those that are verified.

    Args:
        out: A new YAML file. Read it, then give it to `generate` with the same database or tools.
        database: As for `perturb`. It is only read.
        tools: As for `perturb`. None of them is called.
        size: The most tasks to write.
        seed: The same seed gives the same tasks.
        model: A model to write them. It is shown three rows of each table. Rules by default.
    """
    return blocking(_Proposer(database, tools, Path(out), size, seed).run(unless_rules("frames", model, None)))
