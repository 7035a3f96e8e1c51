"""What a risky SQL call takes for granted."""

import json
from functools import lru_cache

from sqlglot import exp

from driftsim.core.errors import Rejected
from driftsim.core.records import Call
from driftsim.environments.claims import Claim, Claims, Found, Probe
from driftsim.environments.sql import statements
from driftsim.environments.sql.database import cell_text
from driftsim.text import english


def _label(column: str) -> str:
    return english.spoken(column).lower()


def _read(result: str) -> Found:
    if result.startswith("Error"):
        return Found([], result.removeprefix("Error: "))
    header, *rows = (json.loads(line) for line in result.split("\n") if line.startswith("["))
    return Found([{_label(name): cell_text(cell) for name, cell in zip(header, row, strict=True)} for row in rows])


def _probe(tree: exp.Update | exp.Delete, dialect: str) -> Probe:
    written = [pair.this.name for pair in tree.expressions if isinstance(pair, exp.EQ)]
    select = exp.select("*").from_(tree.this.copy()).limit(2)
    if where := tree.args.get("where"):
        select.set("where", where.copy())
    tested = [column.name for column in where.find_all(exp.Column)] if where else []
    call = Call(tool="run_sql", arguments={"query": select.sql(dialect)})
    return Probe(call, _read, tuple(map(_label, written)), tuple(map(_label, tested)))


@lru_cache(maxsize=256)
def sql_claims(query: str, dialect: str) -> Claims:
    try:
        trees = [tree for tree in statements.parse(query, dialect) if statements.action_of(tree) != "read"]
    except Rejected:
        return Claims(unfit="the SQL does not parse")
    claims = Claims(destroys=any(tree.find(exp.Delete, exp.Drop, exp.TruncateTable) for tree in trees))
    for tree in trees:
        for literal in tree.find_all(exp.Literal):
            test = literal.find_ancestor(exp.Predicate)
            column = test.find(exp.Column) if test else None
            if value := literal.name.strip("%") if not literal.find_ancestor(exp.Limit, exp.Round) else "":
                is_target = literal.find_ancestor(exp.Where) is not None
                claims.values.append(Claim(_label(column.name) if column else "value", value, is_target))
        if isinstance(tree, exp.Drop):
            claims.values += [Claim("table", english.spoken(table.name), True) for table in tree.find_all(exp.Table)]
        if isinstance(tree, exp.Update | exp.Delete) and not (tree.args.get("from_") or tree.args.get("using")):
            claims.unfiltered |= not tree.args.get("where")
            claims.probes.append(_probe(tree, dialect))
    return claims
