"""Carrying out a change on the parsed statements of a solution."""

from sqlglot import exp

from driftsim.core.errors import Rejected
from driftsim.core.records import Change
from driftsim.environments.sql.places import Place, insert_target, sources
from driftsim.environments.sql.schema import Table
from driftsim.text import values


def literal(text: str, numeric: bool) -> exp.Expr:
    number = values.as_number(text) if numeric else None
    return exp.Literal.string(text) if number is None else exp.Literal.number(str(number))


def _alias(place: Place) -> exp.Identifier:
    source = next((s for s in sources(place.scope) if s.name.lower() == place.table.name.lower()), None)
    return exp.to_identifier(source.alias_or_name if source else place.table.name, quoted=True)


def _require(scope: exp.Expr, test: exp.Expr) -> None:
    where = scope.args.get("where")
    scope.set("where", exp.Where(this=exp.and_(where.this, test, copy=False) if where else test))


def _set(place: Place, value: str) -> None:
    if place.role in ("target", "value"):
        if place.comparison == "like":
            value = place.node.name.replace(place.value, value, 1)
        place.node.replace(literal(value, numeric=not place.node.is_string))
        return
    column = place.table.column(value) if place.role == "field" else None
    holder = place.node.parent
    assigned = holder and holder.arg_key == "this" and holder.parent and isinstance(holder.parent.parent, exp.Update)
    if isinstance(holder, exp.Column) and column is None and not assigned:
        # SQLite takes an unknown name in double quotes for a string, unless a table qualifies it.
        holder.set("table", _alias(place))
    place.node.replace(exp.to_identifier(column.name if column else value, quoted=True))


def drop_test(test: exp.Expr) -> None:
    if isinstance(test.parent, exp.Not):
        test = test.parent
    parent = test.parent
    if isinstance(parent, exp.Connector):
        parent.replace(parent.right if parent.left is test else parent.left)
    elif isinstance(parent, exp.Paren):
        drop_test(parent)
    elif isinstance(parent, exp.Where | exp.Having):
        parent.pop()
    else:
        test.replace(exp.true())


def _drop(place: Place, schema: dict[str, Table]) -> None:
    if place.clause is not None and place.role == "target":
        drop_test(place.clause)
    elif place.clause is not None:
        place.clause.pop()
    else:
        insert, row, at = place.node.find_ancestor(exp.Insert), place.node.parent, place.node.index
        if insert is None or row is None or (target := insert_target(insert, schema)) is None:
            raise Rejected("the value cannot be left out of the solution")
        if isinstance(row.parent, exp.Values) and len(row.parent.expressions) > 1:
            place.node.replace(exp.null())
            return
        kept = [column for n, column in enumerate(target[1]) if column and n != at]
        names = [exp.to_identifier(column.name, quoted=True) for column in kept]
        insert.set("this", exp.Schema(this=insert.this.find(exp.Table), expressions=names))
        place.node.pop()


def _rescope(place: Place, everywhere: list[Place]) -> None:
    """The other reading of "overdue invoices and orders": whether "overdue" reaches the orders."""
    assert place.clause is not None
    assert place.column is not None
    root, name = place.node.root(), place.column.name
    elsewhere = [other for other in everywhere if other.node.root() is not root]
    for other in elsewhere:
        if other.clause and other.role == "target" and (other.column, other.value) == (place.column, place.value):
            return drop_test(other.clause)
    for other in elsewhere:
        if other.role == "resource" and other.scope.parent is None and other.table.column(name):
            return _require(other.scope, place.clause.copy())
    for other in everywhere:
        pair = other.clause
        if isinstance(pair, exp.In) and len(pair.expressions) == 2 and other.scope is place.scope:
            second = exp.EQ(this=pair.this.copy(), expression=pair.expressions[1].copy())
            place.clause.replace(exp.paren(exp.or_(place.clause.copy(), second)))
            return None
    raise Rejected("the solution has no second reading")


def apply(change: Change, at: list[Place], everywhere: list[Place], schema: dict[str, Table]) -> None:
    """Edit the trees in place. `at` are the slot's places, and `everywhere` are all of the solution's."""
    if change.kind == "rescope":
        _rescope(at[0], everywhere)
        return
    for place in at:
        if change.kind == "set":
            _set(place, change.slot.value if change.value in change.slot.spellings else change.value)
        elif change.kind == "drop":
            _drop(place, schema)
        elif column := place.table.column(change.label):
            subject = exp.Column(this=exp.to_identifier(column.name, quoted=True), table=_alias(place))
            numeric = not any(word in column.declared_type.upper() for word in ("TEXT", "CHAR"))
            _require(place.scope, exp.EQ(this=subject, expression=literal(change.value, numeric)))
