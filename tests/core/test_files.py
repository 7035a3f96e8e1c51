import json

import pytest

from driftsim.core import files
from driftsim.core.errors import InputError

ROWS = [{"name": "Café"}, {"name": "Oak"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def read(tmp_path, content, name="rows.jsonl"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return files.read_rows(path, under="tasks")


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-le"),
        LINES.encode("cp1252"),
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\n\n"),
        LINES.strip(),
        json.dumps(ROWS, indent=2),
        json.dumps({"tasks": ROWS}),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert [row.data for row in read(tmp_path, content)] == ROWS


def test_rows_know_their_lines_in_every_format(tmp_path):
    assert [row.line for row in read(tmp_path, "\n" + LINES)] == [2, 3]
    assert [row.line for row in read(tmp_path, json.dumps(ROWS, indent=1), "rows.json")] == [2, 5]
    assert [row.line for row in read(tmp_path, "# note\ntasks:\n- a: 1\n  b: 2\n- a: 3\n", "rows.yaml")] == [3, 5]


def test_yaml_values_stay_text_and_top_level_keys_are_defaults(tmp_path):
    (row,) = read(tmp_path, "database: a.sql\ntasks:\n- answer: no\n  code: 007\n", "rows.yml")
    assert row.data == {"database": "a.sql", "answer": "no", "code": "007"}


def test_one_broken_line_spoils_only_itself(tmp_path):
    first, second = read(tmp_path, '{"name": \n{"name": "Oak"}\n')
    assert "not valid JSON" in first.problem
    assert second.data == {"name": "Oak"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", " \n", r"a.jsonl:1: the file is empty"),
        ("a.jsonl", "name,city\nOak,York\n", r"a.jsonl:1: not valid JSON"),
        ("a.json", '[\n{"a": 1},\n{"a": }\n]', r"a.json:3: not valid JSON"),
        ("a.yaml", "tasks:\n- a: [1\n- b: 2\n", r"a.yaml:3: not valid YAML"),
        ("a.jsonl", b"PK\x03\x04\x00\x00", r"binary"),
        ("a.jsonl", "José\n".encode() + b"\xe9x", r"a.jsonl:2: not valid text"),
        ("a.jsonl", "[" * 100_000, r"nested too deeply"),
    ],
    ids=["empty", "csv", "json", "yaml", "binary", "mixed", "deep"],
)
def test_an_unreadable_file_is_refused_with_line_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)
