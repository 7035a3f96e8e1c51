"""A database's tables and columns, and what people call them."""

import re
from contextlib import suppress
from dataclasses import dataclass

from driftsim.environments.sql.database import Column, Database, QueryError, quote
from driftsim.text import english

_FILLER = english.word_set("table data database info information list")
_NOT_THINGS = english.word_set("stats statistics details standings passengers credits rankings scores")


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]

    def column(self, name: str) -> Column | None:
        """By its name or by its label."""
        by_name = (column for column in self.columns if column.name.lower() == name.lower())
        return next(by_name, None) or next((c for c in self.columns if c.label == name), None)

    @property
    def entity(self) -> str:
        """What one row is: a row of "Tallest Buildings in Leeds" is a building. "entry" when in doubt."""
        head = re.split(rf" {english.either(english.PREPOSITIONS)} ", english.spoken(self.name).lower())[0]
        words = [word for word in head.split() if word not in _FILLER]
        if not words or "and" in words or not words[-1].isalpha() or words[-1] in _NOT_THINGS:
            return "entry"
        return english.singular(words[-1]) if english.is_plural(words[-1]) else "entry"


def read_schema(database: Database) -> dict[str, Table]:
    """The tables, by their names in lower case. One that needs its schema's name is left out."""
    tables = {}
    for name in (name for name in database.table_names() if database.sql_name(name) == quote(name)):
        with suppress(QueryError):  # A view may be stale, and a table may need an extension.
            tables[name.lower()] = Table(name, database.columns(name))
    return tables
