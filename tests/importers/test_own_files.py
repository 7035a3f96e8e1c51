import json
import sqlite3
import zipfile
from contextlib import closing

import openpyxl
import pytest

from driftsim import InputError
from driftsim.importers.base import Given
from driftsim.importers.registry import read_tasks
from tests.conftest import SET_LIMIT, SHOP, verify_task

ASK = "Set the credit limit of Harbor Foods to 5,000."
PAY = {"name": "pay", "parameters": {"properties": {"code": {"type": "string"}, "amount": {"type": "number"}}}}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "shop.sql").write_text(SHOP, encoding="utf-8")
    (tmp_path / "tools.json").write_text(json.dumps([PAY]))

    def read(name, content=None, **given):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        paths = {key: tmp_path / value for key, value in given.items() if key != "columns"}
        return read_tasks(tmp_path / name, given=Given(**given | paths)).items[0]

    return read


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", f"Our tasks\r\n\r\nQuestion;Gold SQL\r\n{ASK};{SET_LIMIT}\r\n".encode("utf-16"), {}),
        ("a.tsv", f"PROMPT\tsql\n{ASK}\t{SET_LIMIT};\n", {}),
        ("a.jsonl", json.dumps({"question": ASK, "query": SET_LIMIT, "db_id": "shop"}), {}),
        ("a.csv", f'Ticket text,Fix,text\n"{ASK}",{SET_LIMIT},x', {"instruction": "ticket text", "solution": "Fix"}),
    ],
)
def test_usual_and_chosen_column_names_give_the_same_task(read, make_task, name, content, columns):
    assert read(name, content, database="shop.sql", columns=columns).id == make_task().id


def test_a_workbook_reads_as_a_table_does(read, make_task, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Tasks for March"], [], ["Request", "SQL"], [ASK, SET_LIMIT], [None, None]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    task = read("a.xlsx", database="shop.sql")
    assert (task.id, task.source) == (make_task().id, "a.xlsx:4")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.row_dimensions.group(2, hidden=True), "Sheet, row 2: Hidden rows and columns are read"),
        (lambda sheet: sheet.column_dimensions.group("B", hidden=True), "Sheet, column 2: Hidden"),
        (lambda sheet: sheet.cell(2, 3, "=LEN(A2)"), "Sheet, cell C2: A formula with no saved result"),
    ],
)
def test_a_workbook_that_does_not_read_as_it_looks_says_where(read, make_task, tmp_path, change, message):
    book = openpyxl.Workbook()
    for row in (["Request", "SQL"], [ASK, SET_LIMIT]):
        book.active.append(row)
    change(book.active)
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match=message):
        assert read("a.xlsx", database="shop.sql").id == make_task().id


def test_a_database_that_is_open_is_read_with_its_recent_changes_and_left_alone(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db")) as live:
        live.executescript(f"PRAGMA journal_mode = WAL; {SHOP}")
        before = {path: path.read_bytes() for path in tmp_path.glob("live.db*")}
        assert verify_task(read("a.tsv", f"request\tsql\n{ASK}\t{SET_LIMIT}", database="live.db")).verified
        assert {path: path.read_bytes() for path in tmp_path.glob("live.db*")} == before


CALL = {"name": "pay", "arguments": {"code": "7", "amount": 7}}
AS_OPENAI = {"type": "function", "function": {"name": "pay", "arguments": json.dumps(CALL["arguments"])}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", "- {request: Pay 7., expected calls: [{name: pay, arguments: {code: 7, amount: 7}}]}"),
        ("a.csv", "request;calls\nPay 7.;pay(code='7', amount=7)"),
        ("a.tsv", f"request\ttool_calls\nPay 7.\t{json.dumps([CALL])}"),
        ("a.jsonl", json.dumps({"messages": [{"role": "user", "content": "Pay 7."}, {"tool_calls": [AS_OPENAI]}]})),
    ],
)
def test_expected_calls_are_read_in_their_usual_forms(read, name, content):
    task = read(name, content, tools="tools.json")
    assert [(call.tool, call.arguments) for call in task.solution] == [("pay", {"code": "7", "amount": 7})]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "content", "given", "problem"),
    [
        ("a.csv", "request,sql\nHi,SELECT 1", {}, "give --database"),
        ("a.csv", "request,fix\nHi,SELECT 1", {"database": "shop.sql"}, "--column solution="),
        ("a.csv", "request,sql\nHi,SELECT 1", {"database": "gone.db"}, "gone.db: no such file"),
        ("a.csv", "request,sql\nHi,SELECT 1", {"columns": {"solution": "fix"}}, "no column is named 'fix'"),
        ("a.csv", "request,calls\nHi,pay()", {}, "give --tools"),
        ("a.csv", "request,calls\nHi,steal()", {"tools": "tools.json"}, "not listed: steal"),
        ("a.csv", "request,calls\nHi,pay(code=open('x'))", {"tools": "tools.json"}, "malformed"),
        ("a.xlsx", "request,sql", {}, "not a workbook"),
        ("a.yaml", BOMB, {}, "aliases"),
        ("a.json", '{"instruction": "Hi", "x": ' + "[" * 70 + "]" * 70 + "}", {}, "64 levels"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(read, name, content, given, problem):
    with pytest.raises(InputError, match=problem):
        read(name, content, **given)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr("driftsim.core.workbooks.MAX_FILE_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2**21)
    with pytest.raises(InputError, match="unpacked"):
        read("a.xlsx")
