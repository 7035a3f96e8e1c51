"""The manual's plug-in, as a package that lies outside the checkout and is found by its entry point."""

import json
import os
import shlex
import subprocess
import sys
import tomllib

import pytest

from driftsim import InputError, plugins
from tests.conftest import assert_references_behave, rows
from tests.test_docs import blocks

PAGE = "docs/extending.md"
CODE = "\n".join(blocks(PAGE, "python"))


@pytest.fixture
def python(tmp_path):
    """Runs Python where the package is installed, as pip leaves one."""
    project, site = tomllib.loads(blocks(PAGE, "toml")[0])["project"], tmp_path / "site"
    (about := site / "heating-1.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: heating\nVersion: 1\n")
    ((group, points),) = project["entry-points"].items()
    (about / "entry_points.txt").write_text(f"[{group}]\nheating = {points['heating']}\n")
    (site / "heating.py").write_text(CODE)
    (tmp_path / "terse.yaml").write_text(blocks("docs/user.md", "yaml")[0])
    (tmp_path / "log.jsonl").write_text(blocks(PAGE, "json")[0])

    def run(*arguments, installed=True):
        environ = os.environ | {"PYTHONPATH": str(site) if installed else ""}
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environ, capture_output=True, text=True)

    return run


def test_all_five_kinds_work_together_and_a_run_needs_its_plug_in(python, tmp_path):
    done = python("-m", *shlex.split(blocks(PAGE, "sh")[0]))
    assert done.returncode == 0, done.stderr
    cases, episodes = (rows(tmp_path / "runs/heating" / name) for name in ("cases.jsonl", "episodes.jsonl"))
    openings = {case["fault"]: case["opening"] for case in cases if len(case["faults"]) == 1}
    assert openings["shared_memory"] == "Set the temperature of the study to the agreed figure."
    assert "missing_information" in openings
    assert {(one["agent"], one["success"]) for one in episodes} == {("careful", True), ("parrot://Goodbye", False)}
    assert all(one["scores"] == {"turns": len(one["messages"])} for one in episodes)
    assert python("-m", "driftsim", "generate", "log.jsonl", "--persona", "terse.yaml", "--out", "both").returncode == 0
    assert_references_behave(tmp_path / "both")
    without = python("-m", "driftsim", "score", "runs/heating", "--out", "again", installed=False)
    assert (without.returncode, "unknown environment 'heating'" in without.stderr) == (2, True)


def test_calls_in_a_script_reach_workers_and_the_four_methods_alone_give_cases(python, tmp_path):
    call = {"tool": "heat", "arguments": {"room": "hall", "degrees": "19"}}
    task = {"instruction": "Set the hall to 19 degrees.", "environment": "rooms", "state": ["hall"], "calls": [call]}
    (tmp_path / "tasks.jsonl").write_text(json.dumps(task))
    options = {"agent": ["careful", "parrot://Bye"], "scorers": "turns", "out": "run", "workers": 2}
    job = f"import driftsim; driftsim.generate('tasks.jsonl', **{options})"
    done = python("-c", f"{CODE}\n{job}", installed=False)
    assert done.returncode == 0, done.stderr
    assert "contextual_irrelevance" in [case["fault"] for case in rows(tmp_path / "run/cases.jsonl")]
    assert {episode["success"] for episode in rows(tmp_path / "run/episodes.jsonl")} == {True, False}


def test_an_importers_table_is_read_and_its_bad_row_spoils_only_itself(python, tmp_path):
    (tmp_path / "log.csv").write_text("Said,room,degrees\nSet the study to 21.,study,21\nHello,,\n".lower())
    assert python("-m", "driftsim", "perturb", "log.csv", "--out", "run").returncode == 0
    assert [task["environment"] for task in rows(tmp_path / "run/tasks.jsonl")] == ["heating"]
    assert [row["source"] for row in rows(tmp_path / "run/rejected.jsonl") if row["stage"] != "fault"] == ["log.csv:3"]


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        ("Rooms.__init__ = init; Rooms.call = call", 0, ""),
        ("del Rooms.close", 2, "has no `close`"),
        ("Rooms.call = lambda self, call: 7", 2, "gave 7, and not text or a Result"),
        ("Rooms.tools = [Rooms.tools[0]['function']]", 2, "needs a `function`"),
        ("Rooms.grade = lambda self, task: 1 / 0", 2, "raised ZeroDivisionError"),
    ],
)
def test_an_environment_may_hold_a_connection_and_its_mistakes_are_named(python, tmp_path, change, status, said):
    with_a_database = """
import sqlite3
def init(self, state):
    self.names, self.heated, self.database = state, [], sqlite3.connect(":memory:")
def call(self, call):
    self.database.execute("SELECT ?", [int(call.arguments["degrees"])])
    self.heated.append(call)
    return "Done."
"""
    (tmp_path / "site/heating.py").write_text(f"{CODE}{with_a_database}{change}")
    done = python("-m", "driftsim", "generate", "log.jsonl", "--persona", "rational", "--out", "run")
    assert (done.returncode, said in done.stderr, "Traceback" in done.stderr) == (status, True, False)


def test_a_plug_in_that_cannot_be_loaded_is_named(python, tmp_path):
    (tmp_path / "site/heating.py").write_text("import no_such_module")
    done = python("-m", "driftsim", "perturb", "log.jsonl", "--out", "run")
    assert (done.returncode, "the plug-in 'heating'" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(InputError, match="'sql' cannot name a new environment"):
        plugins.register_environment("sql", dict)
