"""Finding the places in a parsed statement that an instruction fills: values, columns and tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlglot import exp

from driftsim.environments.sql.database import Column
from driftsim.environments.sql.schema import Table

Scope = exp.Select | exp.Update | exp.Delete | exp.Insert
Comparison = Literal["is", "is not", "above", "below", "like", "among", "by"]

_COMPARISONS: dict[type, Comparison] = {
    exp.EQ: "is",
    exp.NEQ: "is not",
    exp.GT: "above",
    exp.GTE: "above",
    exp.LT: "below",
    exp.LTE: "below",
    exp.Like: "like",
    exp.ILike: "like",
    exp.In: "among",
    exp.Between: "among",
}
_MIRRORED: dict[Comparison, Comparison] = {"above": "below", "below": "above"}
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.DPipe)


@dataclass(frozen=True)
class Place:
    role: Literal["target", "value", "field", "resource"]
    node: exp.Expr
    """The literal, or the column's or table's identifier."""
    table: Table
    column: Column | None = None
    comparison: Comparison = "is"
    clause: exp.Expr | None = None
    """The test or assignment that holds a literal. None for a value in an insert's list."""

    @property
    def scope(self) -> Scope:
        return scope_of(self.node)

    @property
    def value(self) -> str:
        if self.role == "field" and self.column:
            return self.column.label
        if self.role == "resource":
            return self.table.name
        text = f"-{self.node.this.name}" if isinstance(self.node, exp.Neg) else self.node.name
        return text.strip("%") if self.comparison == "like" else text


def scope_of(node: exp.Expr) -> Scope:
    scope = node.find_ancestor(exp.Select, exp.Update, exp.Delete, exp.Insert)
    assert isinstance(scope, Scope)
    return scope


def sources(scope: exp.Expr) -> list[exp.Table]:
    return [table for table in scope.find_all(exp.Table) if scope_of(table) is scope]


def _resolve(node: exp.Column, schema: dict[str, Table]) -> tuple[Table, Column] | None:
    scope: exp.Expr | None = scope_of(node)
    while scope is not None:
        for source in sources(scope):
            table = schema.get(source.name.lower())
            named = not node.table or node.table.lower() == source.alias_or_name.lower()
            if table and named and (column := table.column(node.name)):
                return table, column
        scope = scope.find_ancestor(exp.Select, exp.Update, exp.Delete)
    return None


def insert_target(insert: exp.Insert, schema: dict[str, Table]) -> tuple[Table, list[Column | None]] | None:
    listed = isinstance(insert.this, exp.Schema)
    if (table := schema.get((insert.this.this if listed else insert.this).name.lower())) is None:
        return None
    return table, [table.column(name.name) for name in insert.this.expressions] if listed else [*table.columns]


def _inserted(node: exp.Expr, schema: dict[str, Table]) -> Place | None:
    row = node.parent
    holder = row.parent if isinstance(row, exp.Tuple) else row
    if not isinstance(holder, exp.Values | exp.Select) or not isinstance(holder.parent, exp.Insert):
        return None
    if (target := insert_target(holder.parent, schema)) and node.index is not None:
        table, columns = target
        return Place("value", node, table, columns[node.index]) if node.index < len(columns) else None
    return None


def _literal_place(node: exp.Expr, schema: dict[str, Table]) -> Place | None:
    if place := _inserted(node, schema):
        return place
    clause = node.find_ancestor(*_COMPARISONS, exp.Select)
    if clause is None or isinstance(clause, exp.Select):
        return None
    assigned = isinstance(clause.parent, exp.Update) and clause.arg_key == "expressions"
    operand = node
    while isinstance(operand.parent, exp.Lower | exp.Upper | exp.Paren | exp.Cast | exp.Date):
        operand = operand.parent
    # Other literals only shape the query, like the comma in REPLACE(crowd, ',', '').
    if operand.parent is not clause and not (assigned and isinstance(node.parent, _ARITHMETIC)):
        return None
    subject = clause.find(exp.Column, bfs=False)
    if subject is None or (resolved := _resolve(subject, schema)) is None:
        return None
    if assigned:
        return Place("value", node, *resolved, "is" if operand.parent is clause else "by", clause)
    comparison = _COMPARISONS[type(clause)]
    if isinstance(clause.parent, exp.Not) or clause.args.get("negate"):
        comparison = "is not"
    elif operand.arg_key == "this":
        comparison = _MIRRORED.get(comparison, comparison)
    return Place("target", node, *resolved, comparison, clause)


def places(tree: exp.Expr, schema: dict[str, Table]) -> Iterator[Place]:
    """In an order that is the same for every copy of the statement."""
    if not isinstance(tree, exp.Query | Scope):
        return
    for node in tree.dfs():
        if not node.find_ancestor(exp.Select, exp.Update, exp.Delete, exp.Insert):
            continue
        negative = isinstance(node, exp.Neg) and isinstance(node.this, exp.Literal)
        if negative or (isinstance(node, exp.Literal) and not isinstance(node.parent, exp.Neg)):
            if place := _literal_place(node, schema):
                yield place
        elif isinstance(node, exp.Table) and (table := schema.get(node.name.lower())):
            yield Place("resource", node.this, table)
        elif isinstance(node, exp.Column) and (resolved := _resolve(node, schema)):
            yield Place("field", node.this, *resolved)
        elif isinstance(node, exp.Identifier) and isinstance(node.parent, exp.Schema):
            table = schema.get(node.parent.this.name.lower())
            if table and (column := table.column(node.name)):
                yield Place("field", node, table, column)
