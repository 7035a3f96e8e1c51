"""A query with its ordering, its aggregate or its conditions changed."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from driftsim.environments.editing import Variation


def _reversed(tree: exp.Expr) -> exp.Expr:
    for key in tree.find_all(exp.Ordered):
        key.set("desc", not key.args.get("desc"))
    return tree.transform(_swapping(exp.Max, exp.Min), copy=False)


def _swapping(one: type[exp.Func], other: type[exp.Func]) -> Callable[[exp.Expr], exp.Expr]:
    return lambda node: (other if isinstance(node, one) else one)(**node.args) if type(node) in (one, other) else node


def _unfiltered(tree: exp.Expr) -> exp.Expr:
    while isinstance(tree, exp.SetOperation):
        tree = tree.this
    for clause in ("where", "having", "limit"):
        tree.set(clause, None)
    return tree


def _negated(tree: exp.Expr) -> exp.Expr:
    if test := tree.args.get("having") or tree.args.get("where"):
        test.set("this", exp.not_(test.this))
    return tree


def variations(tree: exp.Expr, dialect: str) -> Iterator[tuple[Variation, str]]:
    edited: list[tuple[Variation, exp.Expr]] = [
        ("order", _reversed(tree.copy())),
        ("aggregate", tree.transform(_swapping(exp.Avg, exp.Sum))),
        ("filter", _unfiltered(tree.copy())),
        ("filter", _negated(tree.copy())),
    ]
    return ((kind, query) for kind, other in edited if (query := other.sql(dialect)) != tree.sql(dialect))
