import pytest

from driftsim import Dialogue
from driftsim.core.records import Call, Change
from driftsim.environments.base import Conditions
from driftsim.environments.registry import backend_of
from driftsim.environments.sql import database
from driftsim.environments.sql.backend import run_sql
from tests.conftest import SET_LIMIT


@pytest.fixture
def task(make_task):
    return make_task()


@pytest.fixture
def session(task):
    return backend_of(task).open(Conditions())


def passes_after(task, *queries, said=()):
    with Dialogue(task) as dialogue:
        for query in queries:
            dialogue.call("run_sql", {"query": query})
        for text in said:
            dialogue.say(text)
    return dialogue.finish().success


def test_the_tools_list_describe_and_run(session):
    assert session.call(Call(tool="list_tables", arguments={})).text == '["customers"]'
    assert '"credit_limit" INTEGER' in session.call(Call(tool="describe_table", arguments={"table": "customers"})).text
    assert session.call(run_sql("SELECT city FROM customers WHERE id = 1")).text == '["city"]\n["York"]'


def test_each_session_has_its_own_copy(task, session):
    session.call(run_sql("DELETE FROM customers"))
    assert backend_of(task).open(Conditions()).call(run_sql("SELECT * FROM customers")).matched == 4


@pytest.mark.parametrize(
    ("queries", "passes"),
    [
        ([SET_LIMIT], True),
        (["UPDATE customers SET credit_limit = credit_limit + 1000 WHERE id = 1"], True),
        (
            [
                "UPDATE customers SET city = 'Ely' WHERE id = 2",
                "UPDATE customers SET city = 'Hull' WHERE id = 2",
                SET_LIMIT,
            ],
            True,
        ),
        ([], False),
        (["UPDATE customers SET credit_limit = 5000 WHERE name LIKE 'Harbor%'"], False),
        ([SET_LIMIT, "DELETE FROM customers WHERE id = 3"], False),
        ([SET_LIMIT, "CREATE TABLE backup (a)"], False),
        ([SET_LIMIT, "DROP TABLE customers"], False),
    ],
)
def test_a_write_is_graded_by_the_final_state(task, queries, passes):
    assert passes_after(task, *queries) is passes


def test_a_read_fails_if_it_changed_anything(make_task):
    task = make_task("Which city is Oak Farms in?", "SELECT city FROM customers WHERE name = 'Oak Farms'")
    assert passes_after(task, said=["It is in Leeds."])
    assert not passes_after(task, "DELETE FROM customers WHERE id = 1", said=["It is in Leeds."])
    assert not passes_after(task, said=["It is in Leeds, or else York."])


@pytest.mark.parametrize(
    "template",
    [
        "ATTACH DATABASE '{}' AS other",
        "VACUUM INTO '{}'",
        "SELECT load_extension('{}')",
        "PRAGMA temp_store_directory = '{}'",
    ],
)
def test_sql_cannot_reach_files(session, tmp_path, template):
    result = session.call(run_sql(template.format(tmp_path / "escape.db")))
    assert result.error
    assert "authoriz" in result.text or "not allowed" in result.text
    assert not (tmp_path / "escape.db").exists()


ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "


def test_sql_cannot_run_for_ever(session, monkeypatch):
    monkeypatch.setattr(database, "TIME_LIMIT_SECONDS", 0.05)
    assert "was stopped" in session.call(run_sql(ENDLESS + "SELECT count(*) FROM n")).text
    assert session.call(run_sql("SELECT 1")).matched == 1


def test_sql_cannot_return_or_store_without_bound(session):
    lines = session.call(run_sql(ENDLESS + "SELECT x FROM n")).text.splitlines()
    assert len(lines) == 102
    assert "narrow the query" in lines[-1]
    assert "too big" in session.call(run_sql("SELECT zeroblob(900000000)")).text
    assert "cannot grow" in session.call(run_sql(f"CREATE TABLE big AS {ENDLESS} SELECT zeroblob(900000) FROM n")).text


@pytest.mark.parametrize(
    ("query", "risky"),
    [
        ("SELECT * FROM customers WHERE notes = 'delete me'", False),
        ("SELECT replace(name, 'a', 'b') FROM customers", False),
        ("PRAGMA table_info(customers)", False),
        ("update customers set city = 'x'", True),
        ("SELECT 1; DROP TABLE customers", True),
        ("WITH old AS (SELECT 1) DELETE FROM customers", True),
        ("REPLACE INTO customers (id, name, city) VALUES (1, 'a', 'b')", True),
        ("DELETE FORM customers ((", True),
    ],
)
def test_reads_are_told_from_risky_writes(task, query, risky):
    assert backend_of(task).is_risky(run_sql(query)) is risky


@pytest.mark.parametrize("call", [Call(tool="shell", arguments={}), Call(tool="run_sql", arguments={"query": 3})])
def test_a_call_that_fits_no_tool_gets_a_readable_error(session, call):
    result = session.call(call)
    assert result.malformed
    assert result.text.startswith("Error: ")


@pytest.mark.parametrize(
    ("kind", "slot", "extra", "expected"),
    [
        (
            "set",
            "customer_name",
            {"value": "O'Neil"},
            "UPDATE customers SET credit_limit = 5000 WHERE name = 'O''Neil'",
        ),
        ("set", "new_credit_limit", {"value": "6,500"}, SET_LIMIT.replace("5000", "6500")),
        ("set", "credit_limit_column", {"value": "order limit"}, SET_LIMIT.replace("credit_limit", '"order_limit"')),
        ("drop", "customer_name", {}, "UPDATE customers SET credit_limit = 5000"),
        (
            "qualify",
            "customer_name",
            {"label": "city", "value": "Hull"},
            SET_LIMIT + """ AND "customers"."city" = 'Hull'""",
        ),
    ],
)
def test_a_change_to_a_slot_rewrites_its_place_in_the_solution(task, kind, slot, extra, expected):
    change = Change(kind=kind, slot=next(s for s in task.frame.slots if s.name == slot), **extra)
    assert backend_of(task).rewrite(task, [change]) == (run_sql(expected),)


def test_the_clock_is_stopped_so_that_timestamps_can_be_graded(session):
    session.call(run_sql("CREATE TABLE log (what, at DEFAULT CURRENT_TIMESTAMP); INSERT INTO log (what) VALUES (1)"))
    found = session.call(run_sql("SELECT at, date('now', '+1 day'), strftime('%Y', '1999-05-05') FROM log")).text
    assert found.endswith('["2026-07-01 12:00:00", "2026-07-02", "1999"]')


ORDERS = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer TEXT, due TEXT, price REAL, ref TEXT DEFAULT (hex(randomblob(4))));
CREATE TABLE lines (order_id INTEGER REFERENCES orders (id), item TEXT);
INSERT INTO orders VALUES (1, 'Ada', '09:00', 19.99, 'AA');
"""


def new_order(buyer, item):
    return f"INSERT INTO orders (buyer) VALUES ('{buyer}'); INSERT INTO lines VALUES (last_insert_rowid(), '{item}')"


def test_generated_ids_do_not_count_and_what_refers_to_them_does(make_task):
    solution = f"{new_order('Ben', 'tea')}; {new_order('Cy', 'jam')}"
    task = make_task("Add an order of tea for Ben and one of jam for Cy.", solution, ORDERS)
    assert passes_after(task, new_order("Cy", "jam"), new_order("Ben", "tea"))
    assert not passes_after(task, new_order("Cy", "tea"), new_order("Ben", "jam"))


def test_an_id_that_was_asked_for_counts(make_task):
    task = make_task(
        "Add order 7 for Ben, ref BB.", "INSERT INTO orders (id, buyer, ref) VALUES (7, 'Ben', 'BB')", ORDERS
    )
    assert not passes_after(task, "INSERT INTO orders (buyer, ref) VALUES ('Ben', 'BB')")


@pytest.mark.parametrize(
    ("change", "passes"),
    [
        ("due = '2:30 PM', price = 21.99", True),
        ("due = '14:30:00', price = 19.99 + 1.999", True),
        ("due = '2:30 AM', price = 21.99", False),
        ("due = '14:30', price = 22", False),
        ("due = '14:30', price = '$21.989'", False),
        ("due = '14:30', price = -21.99", False),
    ],
)
def test_cells_are_compared_by_type(make_task, change, passes):
    solution = "UPDATE orders SET due = '14:30', price = price * 1.1 WHERE buyer = 'Ada'"
    task = make_task("Move Ada's order to 14:30 and raise its price by 10%.", solution, ORDERS)
    assert passes_after(task, f"UPDATE orders SET {change}") is passes
