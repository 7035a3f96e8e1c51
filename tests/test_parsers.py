"""Properties of the parsers that are ours. `make fuzz` runs each for ten minutes, on new inputs."""

import csv
import io
import json
import os
import sqlite3
import time
import warnings
from contextlib import closing, suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftsim import InputError, agreement
from driftsim.core.workbooks import shown
from driftsim.environments.shell import risk
from driftsim.environments.shell.sandbox import Sandbox
from driftsim.environments.sql import statements
from driftsim.environments.sqlite.database import split
from driftsim.importers.registry import read_tasks
from driftsim.text import dates, equality, quantities, values

SECONDS = float(os.environ.get("DRIFTSIM_FUZZ_SECONDS", 0))


def holds(check, *strategies, examples=60):
    until = time.monotonic() + SECONDS
    test = settings(derandomize=not SECONDS, max_examples=300 if SECONDS else examples)(
        given(st.tuples(*strategies))(lambda drawn: check(*drawn))
    )
    with warnings.catch_warnings(action="ignore"):
        test()
        while time.monotonic() < until:
            test()


def soup(words, joiner="", most=14):
    return st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=most).map(joiner.join)


def as_csv(rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


DELIMITERS = st.sampled_from(",;\t")
REQUESTS = st.lists(st.sampled_from(["now", ",", ";", '"', "\n", "é", "#1", "task", "27", "|", "'", "="]), max_size=5)
TABLE_BITS = [
    "request",
    "task",
    "sql",
    "answer",
    "calls",
    "facts",
    "email",
    ",",
    ",",
    ";",
    "\t",
    '"',
    "\n",
    "\n",
    "[",
    "{",
]
TABLE_BITS += [
    "Refund my order",
    "}",
    "]",
    ": ",
    "- ",
    "  ",
    "#",
    "&a ",
    "*a",
    "<<: ",
    "instruction",
    "tasks",
    "1",
    "?",
]


def test_task_tables(tmp_path):
    def check(tails, delimiter, title, encoding, noise, suffix, pattern, number):
        requests = [f"Refund order A-{n} {' '.join(tail)} please" for n, tail in enumerate(tails)]
        rows = [*title, ["request", "email"], *([request, "zoe@example.com"] for request in requests)]
        (path := tmp_path / "tasks.csv").write_bytes(as_csv(rows, delimiter).encode(encoding))
        assert [task.instruction for task in read_tasks(path).items] == requests
        (path := tmp_path / f"noise{suffix}").write_text(noise, errors="replace")
        with suppress(InputError):
            assert read_tasks(path).items
        assert isinstance(shown(number, pattern), str)

    titles = st.sampled_from([[], [["Refunds"]], [["Task", "Audit"], ["Exported", "2026-03-05"], []]])
    holds(
        check,
        st.lists(REQUESTS, min_size=1, max_size=4),
        DELIMITERS,
        titles,
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        soup(TABLE_BITS, most=25),
        st.sampled_from([".csv", ".txt", ".yaml", ".json"]),
        soup([*"0#?.,%;-()/", '"$"', "[Red]", "[<=9]", "E+", "General", "mmm", "d", "h", "_)", "\\"], most=8),
        st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.datetimes() | st.times(),
    )


def _layouts(labels):
    people, items = ["ana", "ben", "cy"][: len(labels[0])], [f"t{n}" for n in range(len(labels))]
    long = [
        (item, who, one) for item, row in zip(items, labels, strict=True) for who, one in zip(people, row, strict=True)
    ]
    options, asked = ["good", "bad", "odd"], [f"Q{n}" for n in range(len(labels))]
    by_rater = zip(people, zip(*labels, strict=True), strict=True)
    return {
        "wide": [["id", *people], *([item, *row] for item, row in zip(items, labels, strict=True))],
        "long": [["item", "rater", "label"], *long],
        "form": [["Timestamp", "Name", *asked], *(["2026/01/01 10:00", who, *row] for who, row in by_rater)],
        "ticks": [
            ["HITId", "WorkerId", *(f"Answer.tone.{option}" for option in options)],
            *([item, who, *(str(one == option).lower() for option in options)] for item, who, one in long),
        ],
    }


HEADINGS = [
    "id",
    "item",
    "rater",
    "label",
    "Name",
    "Timestamp",
    "Q1",
    "Q2",
    "ana",
    "ben",
    "WorkerId",
    "HITId",
    "gold",
    "",
]
HEADINGS += ["Answer.a.x", "Answer.a.y", "annotation_id", "annotator", "text", "score", "AssignmentStatus"]
CELLS = st.sampled_from(
    ["", "1", "2", "0", "1,000", "1.5", "yes", "no", "true", "ana", "t1", "t2", "Total", "NA", "1e999", "²"]
)
FIELDS = ["data", "annotations", "_input_hash", "accept", "responses", "a.responses", "a.responses.users", "user_id"]
FIELDS += ["value", "result", "labels", "raters", "id", "label", "rater"]
JSON = st.recursive(
    CELLS | st.none() | st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=6,
)


def test_label_layouts(tmp_path):
    def check(labels, layout, delimiter, header, cells, records):
        labels = [*labels, ["good"] * len(labels[0])]  # A column with no label in common is taken for no rater's.
        (path := tmp_path / "labels.csv").write_text(as_csv(_layouts(labels)[layout], delimiter))
        pairs = [(row[a], row[b]) for row in labels for a in range(len(row)) for b in range(a)]
        found = agreement(path)
        assert (found.raters, found.items) == (len(labels[0]), len(labels))
        assert found.raw_agreement.value == pytest.approx(sum(a == b for a, b in pairs) / len(pairs))
        path.write_text(as_csv([header, *(row[: len(header)] for row in cells)], delimiter))
        (tmp_path / "labels.json").write_text(json.dumps(records))
        for noise in (path, tmp_path / "labels.json"):
            with suppress(InputError):
                assert agreement(noise).labels

    label = st.sampled_from(["good", "bad", "odd"])
    holds(
        check,
        st.integers(2, 3).flatmap(lambda n: st.lists(st.lists(label, min_size=n, max_size=n), min_size=2, max_size=5)),
        st.sampled_from(["wide", "long", "form", "ticks"]),
        DELIMITERS,
        st.lists(st.sampled_from(HEADINGS), min_size=1, max_size=5, unique=True),
        st.lists(st.lists(CELLS, min_size=5, max_size=5), max_size=5),
        st.lists(st.dictionaries(st.sampled_from(FIELDS), JSON, max_size=4), max_size=3),
        examples=30,
    )


VALUE_BITS = [
    *"0123456789,.-/:+%$ e",
    "12",
    "31",
    "2024",
    "0000",
    "9999",
    "May",
    "Sept",
    "pm",
    "Z",
    "UTC",
    "T",
    "k",
    "×10^",
]
VALUE_BITS += ["²", "٣", "½", "twenty", "one", " million", "th", " of ", "noon", "ſ", "İ", "\u00a0"]


def test_values_and_dates():
    def check(one, other, number, day):
        assert equality.same(one, one)
        assert isinstance(equality.same(one, other, "fine"), bool)
        assert all(0 <= start < end <= len(one) for (start, end), _ in quantities.scan(one))
        assert all(0 <= start < end <= len(one) for start, end in values.find(one, other))
        assert values.type_of(one)
        assert all(dates.parse(spelling) in (dates.parse(one), None) for spelling in dates.spellings(one))
        german = f"{number:,}".translate(str.maketrans(",.", ".,"))
        assert all(equality.same(text, str(number)) for text in (f"{number:,}", german))
        assert not equality.same(f"{number:,}", str(number + Decimal("0.01")))
        assert all(equality.same(spelling, day.isoformat()) for spelling in dates.spellings(day.isoformat()))

    cents = st.integers(-(10**8), 10**8).map(lambda number: Decimal(number).scaleb(-2))
    holds(
        check,
        soup(VALUE_BITS, most=9),
        soup(VALUE_BITS, most=4),
        cents,
        st.dates(date(1900, 1, 1), date(2100, 1, 1)),
        examples=150,
    )


SQL_BITS = [
    "SELECT a FROM t",
    "SELECT 'delete'",
    "DELETE FROM t",
    "UPDATE t SET a = 2",
    "REPLACE INTO t VALUES (3)",
    ";",
    ";",
]
SQL_BITS += [
    "INSERT INTO t SELECT 4",
    "WITH c AS (SELECT 1)",
    "DROP TABLE t",
    "CREATE TABLE u (b)",
    "ALTER TABLE t ADD b",
]
SQL_BITS += [
    "BEGIN",
    "COMMIT",
    "END",
    "ROLLBACK",
    "EXPLAIN",
    "RETURNING a",
    "WHERE a = 1",
    "--",
    "\n",
    "/*",
    "*/",
    "'",
    '"',
]
SQL_BITS += [
    "[",
    "]",
    "`",
    "\\",
    "(",
    ")",
    "VALUES (1)",
    "SAVEPOINT s",
    "PRAGMA table_info(t)",
    "AS",
    "#",
    "{#",
    "#}",
    "\r",
]


def test_sql_that_is_called_harmless_changes_nothing():
    def check(sql):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            database.executescript("CREATE TABLE t (a); INSERT INTO t VALUES (1)")
            before = list(database.iterdump())
            with suppress(sqlite3.Error, ValueError):
                for statement in split(sql):
                    database.execute(statement).fetchall()
            assert statements.is_risky(sql) or list(database.iterdump()) == before

    holds(check, soup(SQL_BITS, " ", most=7), examples=300)


COMMANDS = [
    "cat",
    "echo",
    "ls",
    "sort",
    "sed",
    "awk",
    "uniq",
    "find .",
    "xargs",
    "env",
    "rm",
    "touch",
    "tee",
    "tar",
    "true",
]
COMMANDS += [
    "bash -c",
    "timeout 1",
    "command",
    "time",
    "printf",
    "X=rm; $X",
    "g() { rm",
    "cat() { ls",
    "rm() { ls",
    "test",
]
ARGUMENTS = [
    "f",
    "f",
    "g",
    "-o",
    "-og",
    "-i",
    "-n",
    "-",
    "--",
    "-delete",
    "-exec rm {} +",
    "-exec",
    "rm",
    "'rm f'",
    ">g",
    ">>f",
]
ARGUMENTS += [
    "2>&1",
    "<f",
    "<>g",
    ">|g",
    "&>g",
    ">&g",
    "$(rm f)",
    "`rm f`",
    '"$(rm f)"',
    "<(rm f)",
    "'w g'",
    "wg",
    "p",
    "'s/a/b/w g'",
]
ARGUMENTS += [
    "'{print > \"g\"}'",
    "$(echo -og)",
    "${X:--og}",
    "{-o,g}",
    "\\-og",
    "--output=g",
    "cf",
    "tf",
    "1",
    "; }",
    "#",
    "\\\n",
]


def test_a_command_that_is_called_harmless_changes_no_file(sandbox):
    def check(commands):
        script = "".join(f"{name} {' '.join(arguments)}{joiner}" for name, arguments, joiner in commands) + "true"
        if not risk.is_risky(script):
            quoted = script.replace("'", "'\\''")
            afresh = "cd; rm -rf w; mkdir w; cd w; printf 'b\\na\\n' >f"
            box.command(f"{afresh}; timeout 1 bash -c '{quoted}' </dev/null &>/dev/null")
            assert box.command("ls -A; cat f").out == "f\nb\na\n", script

    command = st.tuples(
        st.sampled_from(COMMANDS),
        st.lists(st.sampled_from(ARGUMENTS), max_size=3),
        st.sampled_from(["; ", " | ", "\n", " && "]),
    )
    with closing(Sandbox()) as box:
        holds(check, st.lists(command, min_size=1, max_size=2))
