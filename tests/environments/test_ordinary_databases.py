"""Users' databases open whatever else is in them, and an agent's SQL harms no other episode."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

import driftsim
from driftsim.core import messages
from driftsim.environments.base import Conditions
from driftsim.environments.registry import backend_of
from driftsim.environments.sql import database as limits
from driftsim.environments.sql.backend import run_sql
from driftsim.environments.sqlite.database import SqliteDatabase
from driftsim.server import sessions
from tests.conftest import SET_LIMIT, SHOP, assert_references_behave, rows

ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "
TASKS = [
    ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT),
    ("What is the credit limit of Oak Farms?", "SELECT credit_limit FROM customers WHERE name = 'Oak Farms'"),
]
SEARCH = "CREATE VIRTUAL TABLE memos USING fts5(body); INSERT INTO memos VALUES ('call Oak Farms');"


@pytest.mark.parametrize(
    "more",
    [
        SEARCH,
        "CREATE VIRTUAL TABLE places USING rtree(id, x0, x1);",
        "CREATE TABLE gone (a); CREATE VIEW stale AS SELECT a FROM gone; DROP TABLE gone;",
        'CREATE VIEW odd AS SELECT own_function(name) AS "short name" FROM customers;',
        "CREATE TABLE words (\"a word\" TEXT COLLATE own); INSERT INTO words VALUES ('a'), ('b');",
        "PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES "
        "('table', 'vectors', 'vectors', 0, 'CREATE VIRTUAL TABLE vectors USING vec0(a)');",
        "ALTER TABLE customers ADD logo BLOB; UPDATE customers SET logo = randomblob(1500000) WHERE id < 3;",
        "UPDATE customers SET notes = hex(randomblob(800000)) WHERE id = 1;",
        "UPDATE customers SET notes = CAST(x'ff00fe' AS TEXT), order_limit = 1e999 WHERE id = 2;",
    ],
    ids=["search", "rtree", "stale view", "function", "collation", "extension", "blobs", "long text", "odd cells"],
)
def test_what_else_a_database_holds_rejects_no_task(task_file, tmp_path, more):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.create_collation("own", lambda a, b: 0)
        database.executescript(SHOP + more)
    summary = driftsim.generate(
        task_file(*TASKS), database=tmp_path / "shop.db", out=tmp_path / "run", personas=["rational"]
    )
    assert (summary.tasks, summary.errored) == (2, 0)
    assert_references_behave(tmp_path / "run")


def test_a_full_text_table_can_be_searched_and_written(make_task):
    task = make_task(
        "Add a memo that says ring Hull.", "INSERT INTO memos VALUES ('ring Hull')", f"{SHOP}{SEARCH} VACUUM;"
    )
    with closing(backend_of(task).open(Conditions())) as session:
        assert "call Oak Farms" in session.call(run_sql("SELECT * FROM memos WHERE memos MATCH 'oak'")).text
        session.call(run_sql("INSERT INTO memos VALUES ('x'); UPDATE memos SET body = 'ring Hull' WHERE body = 'x'"))
        assert session.grade(task)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        (f"CREATE TEMP TABLE big AS {ENDLESS} SELECT zeroblob(900000) FROM n LIMIT 70", "cannot grow"),
        (f"{ENDLESS} SELECT zeroblob(900000), zeroblob(900000) FROM n", "result is too large"),
        (f"SELECT 1{', zeroblob(900000)' * 200}", "too big"),
        (f"WITH one(b) AS MATERIALIZED (SELECT randomblob(900000)) SELECT 1{', b' * 200} FROM one", "too big"),
        ("SAVEPOINT a; SAVEPOINT b; RELEASE b; SAVEPOINT c; SAVEPOINT d", "savepoints can be open"),
    ],
    ids=["temporary", "rows", "columns", "copies", "savepoints"],
)
def test_limits_hold(make_task, query, said):
    with closing(backend_of(make_task()).open(Conditions())) as session:
        assert said in session.call(run_sql(query)).text


def test_a_write_to_a_wide_table_reads_only_the_rows_that_it_touched(make_task, monkeypatch):
    columns = ", ".join(f"x AS c{n}" for n in range(200))
    script = f"CREATE TABLE sites AS {ENDLESS} SELECT 'Site ' || x AS name, {columns} FROM n LIMIT 400;"
    task, sizes, run = (
        make_task("Delete Site 7.", "DELETE FROM sites WHERE name = 'Site 7'", script),
        [],
        SqliteDatabase.run,
    )
    monkeypatch.setattr(
        SqliteDatabase, "run", lambda *given, **more: sizes.append(found := run(*given, **more)) or found
    )
    with closing(backend_of(task).open(Conditions())) as session:
        session.call(run_sql("DELETE FROM sites WHERE c1 = 7"))
        assert session.grade(task)
    assert max(len(found.rows) for found in sizes) < 400


def test_slow_sql_makes_no_other_episode_time_out(task_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TIME_LIMIT_SECONDS", 1.2)
    stalled = []

    def agent(history, tools):
        if stalled:
            time.sleep(0.1)
            return "Done."
        stalled.append(True)
        time.sleep(0.05)
        return messages.call_message("run_sql", {"query": f"{ENDLESS} SELECT count(*) FROM n"}, "1")

    tasks = task_file(TASKS[0], script=f"{SHOP} -- with a time limit of its own")
    assert driftsim.generate(tasks, agent=agent, out=tmp_path / "run", timeout=1, personas=["rational"]).errored == 0
    assert sum("was stopped" in str(episode) for episode in rows(tmp_path / "run/episodes.jsonl")) == 1


@pytest.mark.slow
def test_the_reported_slow_agent(failing, tmp_path):
    agent, given = f"{failing}/slow_sql_agent.py:mixed", {"database": failing / "shop.sql", "timeout": 2}
    summary = driftsim.generate(failing / "tasks.csv", agent=agent, out=tmp_path, personas=["rational"], **given)
    assert (summary.errored, summary.scored > 20) == (0, True)


def test_idle_dialogues_give_up_their_databases_and_lose_nothing(task_file, tmp_path, monkeypatch):
    script = f"{SHOP} CREATE TABLE padding AS SELECT zeroblob(400000) AS a;"
    cases = driftsim.perturb(task_file(TASKS[0], script=script), out=tmp_path / "cases").folder
    monkeypatch.setattr(sessions, "MAX_MEMORY_BYTES", 10**6)

    async def play(served, write):
        names = [served.start(None, None, None).id for _ in range(8)]
        for at, name in enumerate(names):
            await served.call(name, "run_sql", {"query": write.format(at)})
        assert 0 < sum(one.dialogue.runner.environment.memory for one in served._open.values()) <= 10**6
        return (await served.call(names[0], "run_sql", {"query": "SELECT city FROM customers WHERE id = 1"})).result

    with sessions.Sessions(cases, (), 0, None, None, None) as served:
        assert "Town 0" in asyncio.run(play(served, "UPDATE customers SET city = 'Town {}'"))
        with pytest.raises(sessions.NotFound):  # What chance had a part in cannot be made again.
            asyncio.run(play(served, "UPDATE customers SET city = random() + {}"))
