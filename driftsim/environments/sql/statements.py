"""Parsing SQL, and telling reads from risky writes."""

import logging
import re
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from driftsim.core.errors import Rejected

# sqlglot warns about every statement that it does not model. Here those are simply risky.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_HARMLESS = (exp.Query, exp.Values, exp.Pragma, exp.Describe, exp.Transaction, exp.Commit, exp.Rollback)
_WRITING_WORD = re.compile(
    r"(?i)\b(insert|update|delete|replace|drop|alter|create|truncate|attach|vacuum|merge|into)\b|(^|;)\s*(call|do)\b"
)


def parse(sql: str, dialect: str = "sqlite") -> list[exp.Expr]:
    try:
        trees = sqlglot.parse(sql, read=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise Rejected(f"the SQL cannot be parsed: {str(error).splitlines()[0][:120]}") from None
    kept = [tree for tree in trees if tree is not None and not isinstance(tree, exp.Semicolon)]
    # In PostgreSQL a name with no quotes is in lower case, and must still be the same name once an edit quotes it.
    return [normalize_identifiers(tree, dialect) for tree in kept] if dialect == "postgres" else kept


def action_of(tree: exp.Expr) -> str:
    for kind, action in ((exp.Insert, "insert"), (exp.Update, "update"), (exp.Delete, "delete")):
        if isinstance(tree, kind):
            return action
    return "read" if isinstance(tree, exp.Query) else "other"


@lru_cache(maxsize=4096)
def is_risky(sql: str, dialect: str = "sqlite") -> bool:
    """Whether the SQL tries to change anything, even if it then fails or matches no row."""
    if not _WRITING_WORD.search(sql):
        return False
    try:
        return any(not isinstance(tree, _HARMLESS) or tree.find(exp.DML, exp.Into) for tree in parse(sql, dialect))
    except Rejected:
        return True
