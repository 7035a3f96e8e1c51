"""The SQL backend: it opens databases, and reads and edits SQL solutions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sqlglot import exp

from driftsim.core.errors import Rejected
from driftsim.core.records import Call, Change, Frame, Slot, Solution, Task, named_apart
from driftsim.environments.answers.key import AnswerKey
from driftsim.environments.backend import Backend
from driftsim.environments.base import Conditions
from driftsim.environments.claims import Claims
from driftsim.environments.editing import Records, Variation
from driftsim.environments.sql import lookups, ordering, rewriting, statements
from driftsim.environments.sql.claims import sql_claims
from driftsim.environments.sql.database import Database, QueryError, quote
from driftsim.environments.sql.environment import SqlEnvironment, values_in
from driftsim.environments.sql.keys import answer_key
from driftsim.environments.sql.places import Place, places
from driftsim.environments.sql.schema import read_schema
from driftsim.environments.sql.states import States
from driftsim.environments.sql.variations import variations
from driftsim.text import english, values

Queries = tuple[str, ...]

_BARE_LABELS = ("name", "title", "id", "number", "no", "no.", "#", "code", "reference")
_PURPOSES = {"read": " to look up", "update": " to change", "delete": " to delete"}


def run_sql(query: str) -> Call:
    return Call(tool="run_sql", arguments={"query": query})


def queries_of(solution: Solution) -> Queries:
    return tuple(call.arguments["query"] for call in solution)


def _naming(place: Place, action: str) -> tuple[str, str]:
    """A slot's name and description."""
    entity, label = place.table.entity, place.column.label if place.column else "table"
    if place.role == "resource":
        return "table", "table to use"
    if place.role == "field":
        return f"{label} column", "column meant"
    name = f"{entity} {label}" if label.lower() in _BARE_LABELS else label
    noun = english.as_a_noun(label)
    if place.role == "value":
        if place.comparison == "by":
            return f"{label} change", f"amount to change the {noun} by"
        if action == "insert" and label != entity:
            return name, f"{noun} of the new {entity}"
        return f"new {label}", f"new {noun}"
    if place.comparison in ("above", "below"):
        return f"{label} cutoff", f"cutoff for the {noun}"
    subject = noun if entity in (label, "entry") else f"{noun} of the {entity}"
    return name, subject + _PURPOSES.get(action, "") * (place.scope.parent is None and entity != "entry")


class SqlBackend(Backend):
    def __init__(self, states: States[Any]) -> None:
        self._states, self._dialect = states, str(states.start.dialect)
        self.database: Database = states.start
        self.schema = read_schema(self.database)
        # An episode asks the same few things many times, and the starting state never changes.
        self._places = lru_cache(maxsize=256)(self._parse)
        self._rewritten = lru_cache(maxsize=256)(self._rewrite)
        self._keys = lru_cache(maxsize=256)(self._answer_key)

    def open(self, conditions: Conditions) -> SqlEnvironment:
        return SqlEnvironment(self._states, self.tools, self._answer_keys)

    def prepared(self, task: Task, seed: int) -> Task:
        for query in task.check.get("alternatives", ()):
            try:
                self.database.run(query, limit=1)
            except QueryError as error:
                raise Rejected(f"an alternative solution does not run: {error}") from None
        return task

    def values_in(self, result: str) -> list[str]:
        return values_in(result)

    def changes_something(self, query: str) -> bool:
        return statements.is_risky(query, self._dialect)

    def is_risky(self, call: Call) -> bool:
        query = call.arguments.get("query")
        return call.tool == "run_sql" and isinstance(query, str) and self.changes_something(query)

    def claims(self, call: Call) -> Claims:
        return sql_claims(str(call.arguments.get("query")), self._dialect)

    def _parse(self, queries: Queries) -> tuple[list[exp.Expr], list[Place]]:
        trees = [tree for query in queries for tree in statements.parse(query, self._dialect)]
        return trees, [place for tree in trees for place in places(tree, self.schema)]

    def _at(self, task: Task, slot: Slot) -> Place:
        return self._places(queries_of(task.solution))[1][int(slot.place.split(",")[0])]

    def frame(self, task: Task) -> Frame:
        trees, found = self._places(queries_of(task.solution))
        actions = [action for action in map(statements.action_of, trees) if action != "read"]
        action = actions[0] if actions else "read"
        # What the solution repeats, in a subquery or a second statement, the instruction may say once.
        groups: dict[tuple[object, ...], list[int]] = {}
        for at, place in enumerate(found):
            row = at if place.role == "value" and place.clause is None else None
            label = place.column.label if place.column else ""
            groups.setdefault((place.role, label, place.value, place.comparison, row), []).append(at)
        slots = []
        for group in groups.values():
            place = found[group[0]]
            words, description = _naming(place, action)
            name = re.sub(r"\W+", "_", words.lower().replace("#", "number")).strip("_") or "value"
            inserted = place.role == "value" and place.clause is None and place.column
            slots.append(
                Slot(
                    name=name,
                    description=description,
                    role=place.role,
                    value=place.value,
                    type=values.type_of(place.value),
                    place=",".join(map(str, group)),
                    label=place.column.label if place.column else "table",
                    entity=place.table.entity,
                    comparison=place.comparison,
                    required=lookups.is_required(self.database, place.table, inserted) if inserted else True,
                )
            )
        return Frame(action=action, slots=named_apart(slots), reports=action == "read")

    def _rewrite(self, queries: Queries, changes: tuple[Change, ...]) -> Solution:
        trees, found = self._parse(queries)
        # A dropped value shifts the ones after it, so drops go last.
        for change in sorted(changes, key=lambda change: change.kind == "drop"):
            at = [found[int(index)] for index in change.slot.place.split(",")]
            rewriting.apply(change, at, found, self.schema)
        # An update with nothing left to set is no statement at all.
        kept = [tree for tree in trees if not isinstance(tree, exp.Update) or tree.expressions]
        return tuple(run_sql(tree.sql(self._dialect)) for tree in kept)

    def rewrite(self, task: Task, changes: Sequence[Change]) -> Solution:
        return self._rewritten(queries_of(task.solution), tuple(changes)) if changes else task.solution

    def known(self, task: Task, slot: Slot) -> list[str]:
        place = self._at(task, slot)
        if place.column is None:
            return [table.name for table in self.schema.values()]
        if place.role == "field":
            return [column.label for column in place.table.columns]
        return lookups.distinct(self.database, place.table, place.column)

    def rivals(self, task: Task, slot: Slot) -> list[str]:
        everywhere = self._places(queries_of(task.solution))[1]
        return lookups.rivals(self.database, self._at(task, slot), everywhere, self.schema)

    def records(self, task: Task, slot: Slot) -> Records:
        place = self._at(task, slot)
        found = lookups.records(self.database, place)
        if place.role == "field":
            return replace(found, missing=lookups.foreign_columns(self.database, place, self.schema))
        return found

    def variations(self, task: Task) -> Iterator[tuple[Variation, Solution]]:
        trees = self._places(queries_of(task.solution))[0]
        if len(trees) == 1 and isinstance(trees[0], exp.Query):
            yield from ((kind, (run_sql(query),)) for kind, query in variations(trees[0], self._dialect))

    def outline(self, task: Task) -> str:
        used = dict.fromkeys(place.table for place in self._places(queries_of(task.solution))[1])
        lines = [f"Table {table.name}: {', '.join(column.name for column in table.columns)}" for table in used]
        others = [table.name for table in self.schema.values() if table not in used]
        return "\n".join(["A SQL database.", *lines, *[f"Other tables: {', '.join(others)}"] * bool(others)])

    def inspection(self, task: Task, slots: Sequence[Slot]) -> Solution:
        found = self._places(queries_of(task.solution))[1]
        tables = dict.fromkeys(place.table.name for place in found)
        calls = [Call(tool="list_tables", arguments={})]
        calls += [Call(tool="describe_table", arguments={"table": table}) for table in tables]
        for place in (self._at(task, slot) for slot in slots if slot.role in ("target", "value")):
            if place.column:
                query = lookups.scope_query(place, quote(place.column.name), self._dialect, without_own_test=True)
                calls.append(run_sql(lookups.tidied(query, self._dialect)))
        return tuple(calls)

    def look_up(self, task: Task, change: Change) -> Call | None:
        slot = change.slot
        if slot.role != "target" or slot.comparison not in ("is", "among"):
            return None
        place = self._at(task, slot)
        tests = [(place.column, change.value if change.kind == "set" else slot.value, not place.node.is_string)]
        tests += [(place.table.column(change.label), change.value, False)] * (change.kind == "qualify")
        where = " AND ".join(
            f"{quote(column.name)} = {rewriting.literal(value, numeric).sql()}"
            for column, value, numeric in tests
            if column
        )
        query = f"SELECT * FROM {quote(place.table.name)} WHERE {where}"
        return run_sql(lookups.tidied(query, self._dialect)) if where else None

    def other_solutions(self, task: Task) -> Iterator[tuple[str, Solution]]:
        for doubt, queries in ordering.other_sortings(self._places(queries_of(task.solution))[0], self._dialect):
            yield doubt, tuple(map(run_sql, queries))

    def _answer_key(self, query: str, instruction: str) -> AnswerKey:
        trees, found = self._places((query,))
        return answer_key(self.database, query, trees[-1], found, instruction)

    def _answer_keys(self, task: Task) -> list[AnswerKey]:
        """Empty for a task that also changes something. Its answer is the one that it states."""
        queries = queries_of(task.solution)
        readings = (
            () if any(map(self.changes_something, queries)) else (queries[-1], *task.check.get("alternatives", ()))
        )
        return [self._keys(query, task.instruction) for query in readings]
