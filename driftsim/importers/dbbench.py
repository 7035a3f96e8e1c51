"""AgentBench's DBBench: one inline table for each task, and reference SQL in MySQL's dialect."""

from typing import Any

from pydantic import Field
from sqlglot import exp

from driftsim.core.errors import Rejected
from driftsim.core.records import Fixture, Task
from driftsim.environments.sql import statements
from driftsim.environments.sql.backend import run_sql
from driftsim.environments.sql.database import quote
from driftsim.importers.base import Importer, Part, Source, new_task
from driftsim.importers.statements import as_a_request


class _Column(Part):
    name: str


class _Contents(Part):
    columns: list[_Column] = Field(min_length=1)
    rows: list[list[str | None]]


class _Table(Part):
    table_name: str
    table_info: _Contents


class _Sql(Part):
    query: str


class _Row(Part):
    description: str
    label: list[str] = Field(min_length=1)
    table: _Table
    sql: _Sql | None = None


def _script(table: _Table) -> str:
    # DBBench's own harness stores every column as text, and compares without regard to case.
    name, contents = quote(table.table_name), table.table_info
    columns = ", ".join(f"{quote(column.name)} TEXT COLLATE LOOSE" for column in contents.columns)
    lines = [f"CREATE TABLE {name} ({columns});"]
    for row in contents.rows:
        cells = ("NULL" if cell is None else "'" + cell.replace("'", "''") + "'" for cell in row)
        lines.append(f"INSERT INTO {name} VALUES ({', '.join(cells)});")
    return "\n".join(lines)


def _to_sqlite(query: str, table: _Table) -> list[str]:
    names = {table.table_name.lower(), *(column.name.lower() for column in table.table_info.columns)}
    # MySQL reads "Tie no" as a string and SQLite as a name. The references mean a name when there is one.
    names_in_quotes = any(f'"{name}"' in query.lower() for name in names)
    first, second = ("sqlite", "mysql") if names_in_quotes or "[" in query.split("'")[0] else ("mysql", "sqlite")
    try:
        trees = statements.parse(query, first)
    except Rejected:
        trees = statements.parse(query, second)
    for tree in trees:
        for column in list(tree.find_all(exp.Column)):
            if f'"{column.name}"' in query and column.name.lower() not in names and column.arg_key != "this":
                column.replace(exp.Literal.string(column.name))
        for order in tree.find_all(exp.Ordered):
            order.set("nulls_first", not order.args.get("desc"))
    return [tree.sql("sqlite") for tree in trees]


def _convert(data: dict[str, Any], source: Source, line: int) -> Task:
    row = _Row.model_validate(data)
    queries = _to_sqlite(row.sql.query if row.sql else row.label[0], row.table)
    if not queries:
        raise Rejected("the solution is blank")
    inserts = queries[0].startswith("INSERT")
    return new_task(
        row.description if row.sql else as_a_request(row.description.strip(), inserts=inserts),
        source,
        line,
        environment="sql",
        fixture=Fixture.of(_script(row.table).encode(), ".sql"),
        solution=tuple(map(run_sql, queries)),
        answer=row.label if row.sql else (),
    )


DBBENCH = Importer(
    "DBBench",
    "description, table and label",
    lambda fields: {"description", "table"} <= fields,
    _convert,
    renames=False,
)
