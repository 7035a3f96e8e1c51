import json
import sqlite3
from contextlib import closing

import pytest

from driftsim.core.errors import InputError
from driftsim.core.records import Rejection, Task
from driftsim.importers.registry import read_tasks
from tests.conftest import SET_LIMIT, SHOP, verify_task

GOOD = ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT)


def dbbench(tmp_path, description, query, label=None):
    columns = [{"name": name, "type": "TEXT"} for name in ("Club Name", "Town", "Wins")]
    table = {"columns": columns, "rows": [["Örebro Owls", "Ely", "9"], ["Kent's Kites", "Rye", "10"]]}
    row = {"description": description, "table": {"table_name": "Club Table", "table_info": table}}
    row |= {"label": label, "sql": {"query": query}} if label else {"label": [query]}
    (tmp_path / "db.jsonl").write_text(json.dumps(row))
    return verify_task(read_tasks(tmp_path / "db.jsonl").items[0])


@pytest.mark.parametrize(
    ("description", "query", "answer"),
    [
        ("Where do orebro owls play?", "SELECT Town FROM `Club Table` WHERE `Club Name` = 'orebro owls'", "Ely"),
        ("Who plays in Rye?", 'SELECT "Club Name" FROM "Club Table" WHERE Town = "Rye"', "Kent's Kites"),
        ("Which town has more than 9 wins?", "SELECT [Town] FROM [Club Table] WHERE Wins > 9", "Rye"),
    ],
)
def test_dbbench_reads_run_as_they_would_in_mysql(tmp_path, description, query, answer):
    assert dbbench(tmp_path, description, query, [answer]).answer == (answer,)


def test_a_dbbench_write_has_its_sql_in_the_label(tmp_path):
    query = "UPDATE `Club Table` SET Wins = '11' WHERE `Club Name` = \"Kent's Kites\""
    task = dbbench(tmp_path, "Give Kent's Kites 11 wins.", query)
    assert (task.frame.action, task.answer) == ("update", None)


def test_a_bad_row_is_rejected_with_its_line_and_the_rest_go_on(task_file):
    missing_file = {"instruction": "a", "solution": "SELECT 1", "database": "gone.sql"}
    first, second, third = read_tasks(task_file({"instruction": "No solution."}, GOOD, missing_file)).items
    assert (first.source, first.reason) == ("tasks.jsonl:1", "the row is malformed: field 'solution' is missing")
    assert isinstance(second, Task)
    assert isinstance(third, Rejection)
    assert "gone.sql: no such file" in third.reason


def test_duplicates_are_merged_and_ids_do_not_depend_on_order(task_file):
    other = ("Delete Oak Farms.", "DELETE FROM customers WHERE name = 'Oak Farms'")
    twice = read_tasks(task_file(GOOD, other, GOOD))
    assert twice.duplicates == 1
    assert [task.id for task in twice.items] == [task.id for task in read_tasks(task_file(other, GOOD)).items][::-1]


def test_a_file_of_another_kind_names_the_formats_that_are_known(tmp_path):
    (tmp_path / "other.jsonl").write_text('{"colour": "red"}')
    with pytest.raises(InputError, match=r"other\.jsonl:1: not a known task format.*DBBench"):
        read_tasks(tmp_path / "other.jsonl")


def test_a_sqlite_file_serves_as_the_database_and_is_never_changed(tmp_path, make_task):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.executescript("PRAGMA journal_mode = WAL;" + SHOP)
    before = (tmp_path / "shop.db").read_bytes()
    assert make_task(database="shop.db").verified
    assert (tmp_path / "shop.db").read_bytes() == before
