"""One episode's copy of the database, and the tools that reach it."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, Protocol

from driftsim.core import values
from driftsim.core.records import Call, Task
from driftsim.environments import answers
from driftsim.environments.base import Result, function_schema
from driftsim.environments.sql.database import Database, QueryError, Rows, cell_text, quote
from driftsim.environments.sql.schema import read_table

MAX_ROWS = 100
MAX_CELL_CHARACTERS = 500
MAX_RESULT_CHARACTERS = 20_000
MAX_QUERY_CHARACTERS = 100_000

TOOLS = [
    function_schema("list_tables", "List the tables in the database."),
    function_schema("describe_table", "Show a table's columns and first rows.", table="The table's name."),
    function_schema("run_sql", "Run SQLite SQL, to read or to change data.", query="The SQL."),
]
_PARAMETERS = {tool["function"]["name"]: tool["function"]["parameters"]["required"] for tool in TOOLS}

Difference = dict[tuple[str, tuple[values.Key, ...]], int]
"""For each table and row, how many copies were added or, if negative, removed."""


class Baseline(Protocol):
    """What a session is compared with. The environment works each of these out once."""

    image: bytes

    def rows(self, table: str) -> Counter[tuple[Any, ...]]: ...
    def wanted_difference(self, task: Task) -> Difference: ...
    def rival_answers(self, task: Task) -> list[str]: ...


def table_rows(database: Database, table: str) -> Counter[tuple[Any, ...]]:
    columns = "type, name, sql" if table == "sqlite_master" else "*"
    try:
        return Counter(database.run(f"SELECT {columns} FROM main.{quote(table)}").rows)
    except QueryError:  # It was dropped, or did not exist before.
        return Counter()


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


def _misfit(call: Call) -> str | None:
    if call.tool not in _PARAMETERS:
        return f"there is no tool '{call.tool[:100]}'. The tools are {', '.join(_PARAMETERS)}"
    for name in _PARAMETERS[call.tool]:
        if not isinstance(text := call.arguments.get(name), str) or not text.strip():
            return f"{call.tool} needs the argument '{name}', as text"
    return None


class SqlSession:
    def __init__(self, baseline: Baseline) -> None:
        self._baseline = baseline
        self._database = Database(baseline.image)

    def call(self, call: Call) -> Result:
        if problem := _misfit(call):
            return Result(f"Error: {problem}", error=True, malformed=True)
        try:
            if call.tool == "list_tables":
                return Result(json.dumps(self._database.table_names(), ensure_ascii=False))
            if call.tool == "describe_table":
                return self._describe(call.arguments["table"])
            return self._run(call.arguments["query"])
        except QueryError as error:
            return Result(f"Error: {str(error)[:MAX_CELL_CHARACTERS]}", error=True)

    def _describe(self, name: str) -> Result:
        if not (columns := read_table(self._database, name).columns):
            raise QueryError(f"no such table: {name}. The tables are {self._database.table_names()}")
        listing = ", ".join(f"{quote(column.name)} {column.declared_type}".strip() for column in columns)
        sample = _table_text(self._database.run(f"SELECT * FROM {quote(name)} LIMIT 3"))
        return Result(f"Columns: {listing}\nFirst rows:\n{sample.partition(chr(10))[2]}")

    def _run(self, query: str) -> Result:
        if len(query) > MAX_QUERY_CHARACTERS:
            raise QueryError(f"the query is longer than {MAX_QUERY_CHARACTERS:,} characters")
        found = self._database.run(query, limit=MAX_ROWS + 1)
        if not found.columns:
            return Result(f"{found.changed} row{'' if found.changed == 1 else 's'} changed.", matched=found.changed)
        text, matched = _table_text(found), sum(any(cell is not None for cell in row) for row in found.rows)
        return Result(text, error="\nError: " in text, matched=matched)

    def difference(self) -> Difference:
        net: Counter[tuple[str, tuple[values.Key, ...]]] = Counter()
        for table in self._database.written - {"sqlite_sequence", "sqlite_temp_master"}:
            before, after = self._baseline.rows(table), table_rows(self._database, table)
            for row in {row for row, _ in before.items() ^ after.items()}:
                net[table, tuple(values.key(cell_text(cell)) for cell in row)] += after[row] - before[row]
        return {row: count for row, count in net.items() if count}

    def passes(self, task: Task, *, agent_said: Sequence[str], user_said: Sequence[str]) -> bool:
        if self.difference() != self._baseline.wanted_difference(task):
            return False
        if task.answer is None:
            return True
        return answers.is_right(agent_said, task.answer, self._baseline.rival_answers(task), "\n".join(user_said))

    def close(self) -> None:
        self._database.close()
