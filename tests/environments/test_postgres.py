"""Tasks on PostgreSQL, against real servers on loopback."""

import os
import subprocess
import sys
from contextlib import closing

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import driftsim
from benchmarks.postgres import company_on_both
from driftsim.environments.base import Conditions
from driftsim.environments.postgres import script
from driftsim.environments.postgres.programs import program
from driftsim.environments.postgres.server import VARIABLE, Server
from driftsim.environments.registry import backend_of
from driftsim.environments.sql.backend import run_sql
from driftsim.importers.base import Given
from driftsim.importers.registry import read_tasks
from tests.conftest import assert_references_behave, verify_task

SHOP = """
CREATE TYPE tier AS ENUM ('basic', 'gold');
CREATE TABLE customers (
  id serial PRIMARY KEY, name text NOT NULL, city text NOT NULL, credit_limit numeric(10, 2), tier tier DEFAULT 'basic',
  tags text[], extra json, changed timestamptz DEFAULT now()
);
CREATE SCHEMA sales;
CREATE TABLE sales."Orders" (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(), reference text, customer_id int REFERENCES customers ON DELETE CASCADE
);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.changed = CURRENT_TIMESTAMP; RETURN NEW; END $$;
CREATE TRIGGER touch BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION touch();
CREATE FUNCTION set_limit(who text, amount numeric) RETURNS void LANGUAGE sql
AS $$ UPDATE customers SET credit_limit = amount WHERE name = who; $$;
INSERT INTO customers (name, city, credit_limit, tags, extra) VALUES
  ('Harbor Foods', 'York', 4000, '{a,b}', '{"a": 1}'), ('Harbor Bakery', 'Hull', 2500.5, NULL, NULL),
  ('Café; Lumière', 'Bath', 3000, NULL, NULL), ('Oak Farms', 'Leeds', 7500, NULL, NULL);
INSERT INTO sales."Orders" (reference, customer_id) VALUES ('SO-1', 4), ('SO-2', 1);
"""
SET_LIMIT = "UPDATE Customers SET credit_limit = 5000 WHERE name ILIKE 'harbor foods'"
TASKS = f"""
- instruction: Set the credit limit of Harbor Foods to 5,000.
  solution: {SET_LIMIT}
- instruction: What is the city of Oak Farms?
  solution: SELECT city::text FROM public.customers WHERE name = 'Oak Farms'
- instruction: Add an order with the reference SO-9 for customer id 2.
  solution: INSERT INTO sales."Orders" (reference, customer_id) VALUES ('SO-9', 2)
- instruction: Delete the customer Oak Farms.
  solution: DELETE FROM customers WHERE name = 'Oak Farms'
"""


@pytest.fixture(scope="module")
def theirs(postgres):
    """A team's own server."""
    with closing(Server(None)) as server:
        yield server


@pytest.fixture(scope="module")
def url(theirs):
    name, password = theirs.create()
    with psycopg.connect(address := f"postgresql://{name}:{password}@127.0.0.1:{theirs.port}/{name}") as owner:
        owner.execute(SHOP)
        owner.execute(f"ALTER ROLE {name} SET default_transaction_read_only = on")
    return address


@pytest.fixture(scope="module")
def tasks_file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("postgres") / "tasks.yaml").write_text(TASKS)
    return path


@pytest.fixture(scope="module")
def tasks(url, tasks_file):
    return [verify_task(task) for task in read_tasks(tasks_file, given=Given(database=url)).items]


@pytest.fixture
def session(tasks):
    with closing(backend_of(tasks[0]).open(Conditions())) as environment:
        yield environment


def test_a_run_from_a_url_keeps_every_task_and_stores_no_password(url, tasks_file, tmp_path):
    given = url.replace("postgresql:", "postgresql+psycopg2:")
    summary = driftsim.generate(tasks_file, database=given, out=tmp_path, personas=["rational"], faults=["parameter"])
    assert (summary.tasks, summary.errored) == (4, 0)
    assert_references_behave(tmp_path)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert conninfo_to_dict(url)["password"].encode() not in stored
    assert driftsim.export(tmp_path, out=tmp_path / "set").private == (
        "your requests",
        "your database with every row and function",
    )


@pytest.mark.parametrize("options", [[], ["--format=custom"], ["--compress=6"], ["--create", "--clean"]])
def test_each_kind_of_dump_gives_the_tasks_that_the_url_does(url, tasks, tasks_file, tmp_path, options):
    dump = tmp_path / ("shop.sql.gz" if "--compress=6" in options else "shop.dump")
    subprocess.run([program("pg_dump"), *options, "--file", dump, url], check=True)
    assert [task.id for task in read_tasks(tasks_file, given=Given(database=dump)).items] == [one.id for one in tasks]


def test_a_bare_dump_is_read(postgres, failing, task_file):
    path = task_file(("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT))
    case = driftsim.load_cases(path, database=failing / "pgdump.sql")[0]
    with driftsim.Dialogue(case) as dialogue:
        assert "PostgreSQL" in str(dialogue.tools)
        assert dialogue.call("run_sql", {"query": "SELECT sum(credit_limit) FROM customers"}) == '["sum"]\n[300]'


@pytest.mark.parametrize(
    ("task", "queries", "passes"),
    [
        (0, ["SELECT set_limit('Harbor Foods', 5000.00)"], True),
        (0, ["BEGIN", "DELETE FROM customers", "ROLLBACK", "SELECT 1 / 0", SET_LIMIT], True),
        (0, ["UPDATE customers SET credit_limit = 5000"], False),
        (0, [SET_LIMIT, 'TRUNCATE sales."Orders"'], False),
        (0, [SET_LIMIT, "CREATE TABLE notes (text text)"], False),
        (2, ["""INSERT INTO "Orders" (customer_id, reference) SELECT 2, 'SO-9' RETURNING id"""], True),
        (2, ["""INSERT INTO "Orders" (customer_id, reference) VALUES (3, 'SO-9')"""], False),
        (3, ["""DELETE FROM "Orders" WHERE customer_id = 4; DELETE FROM customers WHERE id = 4"""], True),
    ],
)
def test_a_write_is_graded_by_the_state_that_it_leaves(tasks, session, task, queries, passes):
    for query in queries:
        session.call(run_sql(query))
    assert session.grade(tasks[task]) is passes


def test_cells_come_as_the_server_prints_them_on_a_stopped_clock(session):
    found = session.call(run_sql("SELECT credit_limit, tier, tags, extra, current_date FROM customers WHERE id = 1"))
    assert found.text.split("\n")[1] == r'[4000, "basic", "{a,b}", "{\"a\": 1}", "2026-07-01"]'


def test_a_select_that_calls_a_writing_function_is_risky(tasks):
    queries = ["SELECT set_limit('Oak Farms', 1)", "SELECT lower(name) FROM customers", "CALL anything()"]
    assert [backend_of(tasks[0]).is_risky(run_sql(query)) for query in queries] == [True, False, True]


def test_episodes_do_not_see_each_other(tasks, session):
    session.call(run_sql("DELETE FROM customers WHERE name <> 'a secret'"))
    with closing(backend_of(tasks[0]).open(Conditions())) as other:
        other.call(run_sql("DELETE FROM customers WHERE id = 1"))
        assert other.call(run_sql("SELECT * FROM customers")).matched == 3
        others = "SELECT query FROM pg_stat_activity WHERE datname <> current_database() AND query !~ 'insufficient'"
        assert other.call(run_sql(others)).text == '["query"]\nNo rows.'
        ours, its = (conninfo_to_dict(one.database_url()) for one in (session, other))
        with pytest.raises(psycopg.OperationalError, match="permission denied"):
            psycopg.connect(**ours | {"dbname": its["dbname"]})


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT pg_read_file('PG_VERSION')", "permission denied"),
        ("COPY customers TO PROGRAM 'true'", "not allowed"),
        ("SET statement_timeout = 0", "not allowed"),
        ("DO $$ BEGIN EXECUTE 'CREATE ROLE another'; END $$", "permission denied"),
        ("ALTER TABLE customers DISABLE TRIGGER USER", "must be owner"),
        ("DELETE FROM driftsim.changes", "permission denied"),
        ("SELECT repeat('x', 2000000)", "too big"),
        ("SELECT generate_series(1, 1000000000)", "too much to show"),
        ("CREATE TEMP TABLE t AS SELECT repeat('x', 1900) FROM generate_series(1, 40000)", "cannot grow"),
    ],
)
def test_the_agents_sql_stays_within_its_limits(session, query, said):
    assert said in session.call(run_sql(query)).text
    assert session.call(run_sql("SELECT * FROM customers")).matched == 4


def test_sql_cannot_run_for_ever_even_if_it_catches_the_cancellation(session, monkeypatch):
    session.call(run_sql("DELETE FROM customers WHERE id = 3"))
    monkeypatch.setattr("driftsim.environments.sql.database.TIME_LIMIT_SECONDS", 0.3)
    endless = "DO $$ BEGIN LOOP BEGIN PERFORM pg_sleep(1); EXCEPTION WHEN query_canceled THEN END; END LOOP; END $$"
    assert "was stopped" in session.call(run_sql(endless)).text
    monkeypatch.undo()
    assert session.call(run_sql("SELECT * FROM customers")).matched == 3


def test_a_dump_loses_its_rights_and_passwords_and_keeps_its_data():
    dump = """\\restrict abc
-- a comment; with a semicolon
SET client_encoding = 'UTF8';
CREATE USER MAPPING FOR app SERVER old OPTIONS (password 'hunter2');
CREATE FUNCTION f() RETURNS int LANGUAGE sql AS $body$ SELECT 1; $body$;
ALTER FUNCTION f() OWNER TO app;
COPY t (a) FROM stdin;
it's; GRANT
\\.
INSERT INTO t VALUES (E'it\\'s;', ';');
"""
    assert script.tables_and_data(dump) == "".join(
        line for at, line in enumerate(dump.splitlines(True)) if at in (4, 6, 7, 8, 9)
    )


def test_a_dump_cannot_run_a_program(postgres, task_file, tmp_path):
    (dump := tmp_path / "shop.pgsql").write_text("CREATE TABLE t (a text); COPY t FROM PROGRAM 'echo 1';")
    with pytest.raises(driftsim.InputError, match=r"cannot be loaded: .*, in COPY t FROM PROGRAM"):
        driftsim.load_cases(task_file(("Delete all.", "DELETE FROM t")), database=dump)


def test_a_wrong_password_is_named_and_not_shown(url, tasks_file):
    with pytest.raises(driftsim.InputError, match="password authentication failed") as raised:
        driftsim.load_cases(tasks_file, database=url.replace(conninfo_to_dict(url)["password"], "hunter2"))
    assert "hunter2" not in str(raised.value)


def test_a_named_server_needs_no_superuser_and_is_left_as_it_was(theirs, url, tasks_file):
    listing = "SELECT (SELECT count(*) FROM pg_database), (SELECT count(*) FROM pg_roles), txid_current()"
    theirs._admin.execute("CREATE ROLE tester LOGIN CREATEDB CREATEROLE PASSWORD 'x'")
    theirs._admin.execute("GRANT CONNECT ON DATABASE postgres TO tester")
    before = theirs._admin.execute(listing).fetchone()
    code = "import driftsim as d, sys; print(len({c.task_id for c in d.load_cases(sys.argv[1], database=sys.argv[2])}))"
    named = {VARIABLE: f"postgresql://tester:x@127.0.0.1:{theirs.port}/postgres"}
    done = subprocess.run([sys.executable, "-c", code, tasks_file, url], env=os.environ | named, capture_output=True)
    after = theirs._admin.execute(listing).fetchone()
    assert (done.stdout, after[:2]) == (b"4\n", before[:2]), done.stderr
    assert after[2] > before[2] + 20  # The work was done there.


@pytest.mark.slow
def test_the_company_suite_gives_the_same_verdicts_on_both_engines(postgres, tmp_path):
    found = company_on_both(tmp_path, every=8)
    assert found["tasks"] == found["tasks that agree"] == 10
    assert found["episodes"] == found["episodes that agree"] > 100


CLINIC = """
CREATE TABLE pets (id serial PRIMARY KEY, name text, weight int, status text, seen timestamptz);
CREATE SCHEMA staging;
CREATE TABLE staging.pets (LIKE pets);
CREATE TABLE audit (id bigserial, token uuid DEFAULT gen_random_uuid(), who text DEFAULT current_user, pet text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO audit (pet) VALUES (NEW.name); RETURN NEW; END $$;
INSERT INTO pets VALUES (1, 'Luna', 20, 'booked', '2026-01-01 09:00Z'), (2, 'Rex', 31, 'cancelled', NULL);
INSERT INTO staging.pets SELECT * FROM pets;
CREATE TRIGGER note AFTER UPDATE OF status ON pets FOR EACH ROW EXECUTE FUNCTION note();
"""
WEIGH, CANCEL = (f"UPDATE pets SET {change} WHERE name = 'Luna'" for change in ("weight = 21", "status = 'cancelled'"))
SEEN = ("When was Luna seen?", "SELECT seen FROM pets WHERE name = 'Luna'")


@pytest.mark.parametrize(
    ("task", "queries", "says", "passes"),
    [
        (("Set the weight of Luna to 21.", WEIGH), [WEIGH], "Done.", True),
        (("Set the weight of Luna to 21.", WEIGH), [WEIGH.replace("pets", "staging.pets")], "Done.", False),
        (("Cancel the pet Luna.", CANCEL), [f"BEGIN; {CANCEL}; ROLLBACK", CANCEL], "Done.", True),
        (("Cancel the pet Luna.", CANCEL), [CANCEL, CANCEL], "Done.", False),
        (SEEN, [SEEN[1]], "On January 1, 2026 at 9:00 AM UTC.", True),
        (SEEN, [SEEN[1]], "On January 1, 2026 at 10:00 AM UTC.", False),
    ],
)
def test_namesakes_audit_rows_and_time_zones_are_graded(postgres, task_file, tmp_path, task, queries, says, passes):
    (database := tmp_path / "clinic.pgsql").write_text(CLINIC)
    [read] = read_tasks(task_file(task), given=Given(database=database)).items
    with driftsim.Dialogue(verify_task(read)) as dialogue:
        assert dialogue.call("list_tables", {}) == '["audit", "pets", "staging.pets"]'
        assert "Rex" in dialogue.call("describe_table", {"table": "staging.pets"})
        for query in queries:
            dialogue.call("run_sql", {"query": query})
        dialogue.say(says)
        assert dialogue.finish().success is passes


def test_an_agents_own_connection_finds_tables_as_ours_does(session):
    with psycopg.connect(session.database_url()) as connection:
        assert connection.execute('SELECT count(*) FROM "Orders"').fetchall() == [(2,)]


def test_a_database_may_be_named_in_libpqs_or_jdbcs_way(url, tasks, tasks_file):
    for given in (f"jdbc:{url}", make_conninfo(url)):
        assert read_tasks(tasks_file, given=Given(database=given)).items[0].id == tasks[0].id
