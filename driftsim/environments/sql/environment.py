"""One episode's copy of the database, and the tools that reach it."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from driftsim.core.records import Call, Task
from driftsim.environments.answers.key import AnswerKey, key_of
from driftsim.environments.base import Environment, Result, function_schema, misfit
from driftsim.environments.sql.changes import same_change, tables_given_no_id, without_generated_ids
from driftsim.environments.sql.database import Database, QueryError, Rows, cell_text, quote
from driftsim.environments.sql.states import States, Writes
from driftsim.text import values

MAX_ROWS = 100
MAX_CELL_CHARACTERS = 500
MAX_RESULT_CHARACTERS = 20_000
MAX_QUERY_CHARACTERS = 100_000


def sql_tools(engine: str) -> list[dict[str, Any]]:
    return [
        function_schema("list_tables", "List the tables in the database."),
        function_schema("describe_table", "Show a table's columns and first rows.", table="The table's name."),
        function_schema("run_sql", f"Run {engine} SQL, to read or to change data.", query="The SQL."),
    ]


def _shown(cell: object) -> object:
    if isinstance(cell, bytes):
        return f"<{len(cell)} bytes>"
    too_long = isinstance(cell, str) and len(cell) > MAX_CELL_CHARACTERS
    return f"{str(cell)[:MAX_CELL_CHARACTERS]}…" if too_long else cell


def _table_text(found: Rows) -> str:
    lines, size = [json.dumps(found.columns, ensure_ascii=False)[:MAX_RESULT_CHARACTERS]], 0
    for row in found.rows[:MAX_ROWS]:
        line = json.dumps([_shown(cell) for cell in row], ensure_ascii=False)
        if (size := size + len(line)) > MAX_RESULT_CHARACTERS:
            break
        lines.append(line)
    if len(lines) <= len(found.rows):
        lines.append(f"Error: too much to show. These are the first {len(lines) - 1} rows; narrow the query.")
    return "\n".join(lines if found.rows else [*lines, "No rows."])


def values_in(result: str) -> list[str]:
    rows = (json.loads(line) for line in result.split("\n")[1:] if line.startswith("["))
    return [text for row in rows for cell in row if (text := cell_text(cell)).strip()]


def _describe(database: Database, name: str) -> Result:
    if not (columns := database.columns(name)):
        raise QueryError(f"no such table: {name}. The tables are {database.table_names()}")
    listing = ", ".join(f"{quote(column.name)} {column.declared_type}".strip() for column in columns)
    sample = _table_text(database.run(f"SELECT * FROM {database.sql_name(name)} LIMIT 3"))
    return Result(f"Columns: {listing}\nFirst rows:\n{sample.partition(chr(10))[2]}")


def _run(database: Database, query: str) -> Result:
    found = database.run(query, limit=MAX_ROWS + 1)
    if not found.columns:
        return Result(f"{found.changed} row{'' if found.changed == 1 else 's'} changed.", matched=found.changed)
    text, matched = _table_text(found), sum(any(cell is not None for cell in row) for row in found.rows)
    return Result(text, error="\nError: " in text, matched=matched)


def _result(tool: str, argument: str, database: Database) -> Result:
    if tool == "list_tables":
        return Result(json.dumps(database.table_names(), ensure_ascii=False))
    return _describe(database, argument) if tool == "describe_table" else _run(database, argument)


class SqlEnvironment(Environment):
    """It makes its copy of the database only when it has to run SQL that no other episode has run."""

    tools: Sequence[dict[str, Any]] = ()

    def __init__(
        self, states: States[Any], tools: Sequence[dict[str, Any]], keys: Callable[[Task], Sequence[AnswerKey]]
    ) -> None:
        self._states, self.tools, self._keys = states, tools, keys
        self._writes: Writes = ()
        self._copy: Database | None = None

    def _own_copy(self) -> Database:
        if self._copy is None:
            self._copy = self._states.copy(self._writes)
        return self._copy

    def _worked_out(self, work: Callable[[Database], Result], *, writes: bool) -> Result:
        try:
            return work(self._own_copy()) if writes or self._writes else self._states.read(work)
        except QueryError as error:
            return Result(f"Error: {str(error)[:MAX_CELL_CHARACTERS]}", error=True)

    def call(self, call: Call) -> Result:
        if problem := misfit(call, self.tools):
            return problem
        argument = str(call.arguments.get("query" if call.tool == "run_sql" else "table", ""))
        if len(argument) > MAX_QUERY_CHARACTERS:
            return Result(f"Error: the query is longer than {MAX_QUERY_CHARACTERS:,} characters", error=True)
        writes, key = call.tool == "run_sql" and self._states.may_write(argument), (self._writes, call.tool, argument)
        if self._copy or (result := self._states.results.get(key)) is None:
            result = self._worked_out(partial(_result, call.tool, argument), writes=writes)
            self._states.remember(self._states.results, key, result)
        self._writes += (argument,) * writes
        return result

    def _made_the_change(self, reference: Writes) -> bool:
        wanted = self._states.wanted(reference)
        try:
            found = self._states.difference(self._own_copy(), most=len(wanted)) if self._writes else {}
        except QueryError:  # The agent left a table that cannot be read.
            return False
        if found is None or found == wanted:
            return found == wanted
        start = self._states.start
        tables = {table for query in reference for table in tables_given_no_id(query, start)}
        # A trigger or a function wrote to those that the solution never names.
        tables |= {table.lower() for table, _ in wanted if not values.find("\n".join(reference), table.split(".")[-1])}
        found, wanted = (without_generated_ids(one, start, tables) for one in (found, wanted))
        return same_change(found, wanted, "\n".join(reference))

    def grade(self, task: Task) -> bool:
        reference = tuple(filter(self._states.may_write, (call.arguments["query"] for call in task.solution)))
        if (verdict := self._states.verdicts.get((self._writes, reference))) is None:
            verdict = self._made_the_change(reference)
            self._states.remember(self._states.verdicts, (self._writes, reference), verdict)
        return verdict

    def answer_keys(self, task: Task) -> Sequence[AnswerKey]:
        return () if task.answer is None else self._keys(task) or (key_of(task.answer),)

    def close(self) -> None:
        if self._copy:
            self._copy.close()
