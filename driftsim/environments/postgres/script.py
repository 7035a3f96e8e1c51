"""PostgreSQL scripts: their statements, and the part of a dump that makes and fills tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from driftsim.environments.sql.database import NOW

_STRING = r"""(?<!\w)[eE]'(?:[^'\\]++|\\.|'')*+'|'[^']*+'|"[^"]*+\""""
_COMMENT = r"--[^\n]*+|/\*.*?\*/"
_STATEMENT = re.compile(
    rf"(?:\s++|{_COMMENT}|(?m:^)\\[^\n]*+)*+"  # A line that starts with a backslash is a command for psql.
    rf"(?P<sql>(?:{_STRING}|{_COMMENT}|(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)|(?i:BEGIN ATOMIC.*?;\s*END)"
    r"|\w[\w$]*+|[^;])*+);?",
    re.S,
)
_TAKES_ROWS = re.compile(r"(?is)COPY\b.*\bFROM\s+stdin\b")
_END_OF_ROWS = re.compile(r"\n\\\.(?:\n|\Z)")
_MARKS = re.compile(r"(?m)^-- PostgreSQL database (?:cluster )?dump|^SELECT pg_catalog\.|^COPY .* FROM stdin;$")
_NOT_THE_DATA = re.compile(
    r"(?is)(?:SET (?!search_path)|GRANT|REVOKE|COMMENT ON|SECURITY LABEL|ALTER DEFAULT PRIVILEGES|DROP "
    r"|SELECT pg_catalog\.set_config"
    r"|(?:CREATE|ALTER) (?:DATABASE|ROLE|USER|TABLESPACE|PUBLICATION|SUBSCRIPTION|POLICY|EVENT TRIGGER|SERVER|FOREIGN)"
    r"|ALTER .*(?: OWNER TO | ROW LEVEL SECURITY$| DROP (?:CONSTRAINT|DEFAULT))|CREATE SCHEMA public$)"
)
"""Owners, rights, settings and links to other servers, some of which hold passwords."""
_CLOCK = re.compile(
    rf"(?i)(?P<text>'now'(?=::))|{_STRING}|(?:pg_catalog\.)?\b(?P<name>(?:now|(?:clock|statement|transaction)_timestamp)\(\)"
    r"|current_date\b|(?:current_|local)time(?:stamp)?\b(?:\(\d\))?)"
)


class Statement(NamedTuple):
    sql: str
    rows: str | None
    """What follows a COPY."""


def is_a_dump(script: str) -> bool:
    return bool(_MARKS.search(script))


def statements(script: str) -> Iterator[Statement]:
    at = 0
    while at < len(script) and (found := _STATEMENT.match(script, at)):
        sql, rows, at = found["sql"].strip(), None, found.end()
        if _TAKES_ROWS.match(sql) and (end := _END_OF_ROWS.search(script, at)):
            rows, at = script[script.index("\n", at) + 1 : end.start() + 1], end.end()
        if sql:
            yield Statement(sql, rows)


def tables_and_data(dump: str) -> str:
    """Two dumps of the same database give the same text."""
    kept = (one for one in statements(dump) if not _NOT_THE_DATA.match(one.sql))
    return "".join(f"{sql};\n" if rows is None else f"{sql};\n{rows}\\.\n" for sql, rows in kept)


def with_the_clock_stopped(sql: str) -> str:
    """No setting stops PostgreSQL's clock, so each reading of it is replaced by a constant."""

    def constant(found: re.Match[str]) -> str:
        if not (name := (found["name"] or "").lower().partition("(")[0]):
            return f"'{NOW}'" if found["text"] else found.group()
        kind = name.removeprefix("current_").removeprefix("local") if name.endswith(("date", "time")) else "timestamp"
        return f"('{NOW}'::{kind}{'tz' * (kind != 'date' and not name.startswith('local'))})"

    return _CLOCK.sub(constant, sql)
