"""Parsing SQL, and telling reads from risky writes."""

import logging
import re
from functools import lru_cache

import sqlglot
from sqlglot import exp

from driftsim.core.errors import Rejected

# sqlglot warns about every statement that it does not model. Here those are simply risky.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_HARMLESS = (exp.Query, exp.Values, exp.Pragma, exp.Describe, exp.Transaction, exp.Commit, exp.Rollback)
_WRITING_WORD = re.compile(r"(?i)\b(insert|update|delete|replace|drop|alter|create|truncate|attach|vacuum)\b")


def parse(sql: str, dialect: str = "sqlite") -> list[exp.Expr]:
    try:
        trees = sqlglot.parse(sql, read=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise Rejected(f"the SQL cannot be parsed: {str(error).splitlines()[0][:120]}") from None
    return [tree for tree in trees if tree is not None and not isinstance(tree, exp.Semicolon)]


def action_of(tree: exp.Expr) -> str:
    for kind, action in ((exp.Insert, "insert"), (exp.Update, "update"), (exp.Delete, "delete")):
        if isinstance(tree, kind):
            return action
    return "read" if isinstance(tree, exp.Query) else "other"


@lru_cache(maxsize=4096)
def is_risky(sql: str) -> bool:
    """Whether the SQL tries to change anything, even if it then fails or matches no row."""
    if not _WRITING_WORD.search(sql):
        return False
    try:
        return any(not isinstance(tree, _HARMLESS) or tree.find(exp.DML) for tree in parse(sql))
    except Rejected:
        return True
