"""A private copy of a tau2-bench environment. A record is copied only when a tool that writes first touches it."""

from collections.abc import Iterator
from copy import copy, deepcopy
from typing import Any

from pydantic_core import to_jsonable_python


class _Table(dict[str, Any]):
    def __init__(self, shared: dict[str, Any], owner: "Copy") -> None:
        super().__init__(shared)
        self._shared, self._owner = shared, owner

    def __getitem__(self, key: str) -> Any:
        record = super().__getitem__(key)
        if self._owner.is_writing and record is self._shared.get(key):
            record = self[key] = deepcopy(record)
        return record

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def pop(self, key: str, *default: Any) -> Any:
        self.get(key)
        return super().pop(key, *default)

    def values(self) -> Any:
        return [self[key] for key in self]

    def items(self) -> Any:
        return [(key, self[key]) for key in self]


def _differences(now: Any, before: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(now, dict) or not isinstance(before, dict):
        now, before = {"": now}, {"": before}
    for key in now.keys() | before.keys():
        record, old = dict.get(now, key), before.get(key)
        if record is not old and (dumped := to_jsonable_python(record)) != to_jsonable_python(old):
            yield key, dumped


class Copy:
    """As tau2-bench's own evaluator does, it trusts a tool that is marked as changing nothing."""

    def __init__(self, original: Any) -> None:
        self._original, self.environment, self.is_writing = original, copy(original), False
        databases: dict[int, Any] = {}  # Both sides may share one.
        for side in ("tools", "user_tools"):
            if (toolkit := copy(getattr(original, side))) is not None:
                if toolkit.db is not None:
                    toolkit.db = databases.setdefault(id(toolkit.db), self._lazily(toolkit.db))
                setattr(self.environment, side, toolkit)

    def _lazily(self, database: Any) -> Any:
        return database.model_copy(
            update={name: _Table(part, self) if isinstance(part, dict) else deepcopy(part) for name, part in database}
        )

    def respond(self, tool_call: Any) -> Any:
        tools = self.environment.tools
        self.is_writing = not tools.has_tool(tool_call.name) or tools.tool_mutates_state(tool_call.name)
        return self.environment.get_response(tool_call)

    def changes(self) -> dict[tuple[str, str, str], Any]:
        """Each record that differs from the original's. Two copies have the same database if these are equal."""
        found: dict[tuple[str, str, str], Any] = {}
        for side in ("tools", "user_tools"):
            now, before = (getattr(getattr(one, side), "db", None) for one in (self.environment, self._original))
            for table, part in now or ():
                found |= {(side, table, key): record for key, record in _differences(part, getattr(before, table))}
        return found
