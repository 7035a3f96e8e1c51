"""Other ways to sort that a request would allow, by which we learn whether it determines its answer."""

import re
from collections.abc import Callable, Iterator, Sequence

from sqlglot import exp

_ROW_IDS = {"sqlite": "_rowid_", "postgres": "ctid"}
_ASKS_FOR_AN_ORDER = re.compile(
    r"(?i)\b(?:sort\w*|rank(?:ed|ing)?|alphabetical\w*|chronological\w*|(?:a|de)scending|(?:in|de)creasing"
    r"|order(?:ed)? (?:by|of|from)|in (?:\w+ ){0,2}order|(?:\w+est|most|least|recent)\b[^,.]* first"
    r"|(?:\w+est|most|least|high|low|old|young|first|a)(?: \w+)?"
    r" to (?:the )?(?:\w+est|most|least|high|low|old|young|last|z)"
    r"|(?:starting|beginning) (?:with|from))\b"
)


def asks_for_an_order(instruction: str, tree: exp.Expr) -> bool:
    return bool(tree.args.get("order") and _ASKS_FOR_AN_ORDER.search(instruction))


def _takes_the_first(select: exp.Select) -> bool:
    """By a LIMIT, or as a subquery that stands for one value."""
    holder = select.parent.parent if isinstance(select.parent, exp.Subquery) else None
    is_scalar = isinstance(holder, exp.Binary | exp.Select | exp.Alias | exp.Tuple)
    return is_scalar or bool(select.args.get("limit"))


def edited(trees: Sequence[exp.Expr], edit: Callable[[exp.Select], None], dialect: str) -> list[str]:
    copies = [tree.copy() for tree in trees]
    for select in (select for tree in copies for select in list(tree.find_all(exp.Select))):
        edit(select)
    return [tree.sql(dialect) for tree in copies]


def with_ties_broken(trees: Sequence[exp.Expr], dialect: str, *, descending: bool) -> list[str]:
    def edit(select: exp.Select) -> None:
        direction = "DESC" if descending else "ASC"
        for window in select.find_all(exp.Window):
            if isinstance(window.this, exp.RowNumber) and window.args.get("order"):
                row_id = exp.column(_ROW_IDS[dialect])
                window.args["order"].append("expressions", exp.Ordered(this=row_id, desc=descending))
        if _takes_the_first(select) or select.args.get("order"):
            positions = range(1, len(select.expressions) + 1)
            select.order_by(*(f"{at} {direction}" for at in positions), copy=False)

    return edited(trees, edit, dialect)


def sort_keys(select: exp.Select) -> list[exp.Ordered]:
    return select.args["order"].expressions if select.args.get("order") else []


def _nulls_last(select: exp.Select) -> None:
    for key in sort_keys(select) if select.args.get("limit") else ():
        key.set("nulls_first", False)


def other_sortings(trees: Sequence[exp.Expr], dialect: str) -> Iterator[tuple[str, list[str]]]:
    """What would be in doubt if these queries gave another result, and the queries."""
    if any(tree.find(exp.Limit) for tree in trees):
        yield "a NULL sorts first", edited(trees, _nulls_last, dialect)
    if any(tree.find(exp.Limit, exp.Subquery, exp.RowNumber) for tree in trees):
        for descending in (False, True):
            yield "several rows tie, and it takes the first", with_ties_broken(trees, dialect, descending=descending)
