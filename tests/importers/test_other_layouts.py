import json
import sqlite3
import sys
from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftsim import InputError, perturb
from driftsim.importers.registry import read_tasks
from driftsim.importers.statements import as_a_request
from tests.conftest import SHOP, verify_task

QUESTION, QUERY = "What is the city of Oak Farms?", "SELECT `city` FROM customers WHERE name = 'Oak Farms'"
SPIDER = {"db_id": "shop", "query": QUERY, "query_toks": QUERY.split(), "question": QUESTION, "sql": {"from": {}}}
BIRD = {"question_id": 0, "db_id": "shop", "question": QUESTION, "evidence": "A town is a city.", "SQL": QUERY}


def put_database(folder):
    (folder / "shop").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "shop" / "shop.sqlite")) as database:
        database.executescript(SHOP)


@pytest.mark.parametrize(("row", "folder"), [(SPIDER, "database"), (BIRD, "dev_databases")])
def test_spiders_and_birds_files_find_their_databases_unaided(tmp_path, row, folder):
    put_database(tmp_path / folder)
    (tmp_path / "dev.json").write_text(json.dumps([row], indent=2))
    assert verify_task(read_tasks(tmp_path / "dev.json").items[0]).answer == ("Leeds",)


def test_parquet_reads_as_the_same_rows_in_json_do(tmp_path):
    tool = {
        "name": "pay",
        "parameters": {"type": "object", "properties": {"who": {"type": "string"}, "sum": {"type": "integer"}}},
    }
    given = [
        {"instruction": "Pay Ann.", "tools": [tool], "calls": [{"name": "pay", "arguments": {"who": "Ann"}}]},
        {
            "instruction": "Pay 7.",
            "tools": [tool],
            "calls": [{"name": "pay", "arguments": {"sum": 7}}],
            "system": "Hi.",
        },
    ]
    text = json.dumps(given[::-1], sort_keys=True)  # Older versions of pyarrow sort the keys as they write.
    (tmp_path / "a.json").write_text(text)
    pq.write_table(pa.Table.from_pylist(json.loads(text)), tmp_path / "a.parquet")
    from_json, from_parquet = (
        [task.id for task in read_tasks(tmp_path / name).items] for name in ("a.json", "a.parquet")
    )
    assert from_parquet == from_json


def test_a_damaged_parquet_file_is_named(tmp_path):
    (tmp_path / "a.parquet").write_bytes(b"PAR1 and no more")
    with pytest.raises(InputError, match=r"a\.parquet:1: not a Parquet file"):
        read_tasks(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("name", "text"), [("a.jsonl", '{"Frage": "Wo?", "Abfrage": "x"}'), ("a.csv", "Frage;Abfrage\nWo?;x\n")]
)
def test_an_unknown_layout_names_its_columns_and_the_option(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=r"columns are Frage, Abfrage.*--column instruction=NAME"):
        read_tasks(tmp_path / name)


@pytest.mark.parametrize(
    ("statement", "request_"),
    [
        ("The table Pets was updated to set Rex's age to 4.", "Update the table Pets to set Rex's age to 4."),
        ("In Pets, a row is inserted for 'Rex is back'.", "In Pets, insert a row for 'Rex is back'."),
        (
            "Rex is a dog, and was added to Pets.",
            "Please add this to the database: Rex is a dog, and was added to Pets.",
        ),
        ("In Pets, add a row for Rex.", "In Pets, add a row for Rex."),
        ("Pets should have a row for Rex.", "Pets should have a row for Rex."),
        ("Inserção do cão 'The Rex' na tabela.", "Inserção do cão 'The Rex' na tabela."),
    ],
)
def test_a_statement_of_a_change_becomes_a_request(statement, request_):
    assert as_a_request(statement, inserts=True) == request_


def test_without_tau2_bench_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tau2", None)
    with pytest.raises(InputError, match=r"Python 3\.12.*git clone"):
        perturb("tau2/retail", out=tmp_path)
