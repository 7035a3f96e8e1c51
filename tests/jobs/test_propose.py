"""Tasks from nothing but a database or tools."""

import json
from importlib.resources import files

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.cli.main import app
from tests.conftest import SET_LIMIT, SHOP, assert_references_behave
from tests.stand_in import Answer
from tests.test_docs import ROOT


@pytest.fixture
def shop(tmp_path):
    (path := tmp_path / "shop.sql").write_text(SHOP, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "given",
    [{"database": files("driftsim.data") / "company.sql"}, {"tools": ROOT / "examples/production/openapi.yaml"}],
)
def test_every_task_that_is_written_is_kept_and_gets_cases_that_need_asking(given, tmp_path):
    made = driftsim.propose(out=tmp_path / "tasks.yaml", size=12, **given)
    summary = driftsim.generate(made.path, out=tmp_path / "run", personas=["rational"], **given)
    asking = {case.task_id for case in driftsim.load_cases(tmp_path / "run") if case.needs_clarification}
    assert (len(made.tasks), summary.tasks, len(asking)) == (12, 12, 12)
    assert_references_behave(tmp_path / "run")


def test_rules_read_update_insert_and_delete_and_the_seed_decides(shop, tmp_path):
    one, again, other = (
        driftsim.propose(out=tmp_path / f"{at}.yaml", database=shop, size=6, seed=seed).tasks
        for at, seed in enumerate((0, 0, 1))
    )
    assert one == again != other
    assert {task["solution"].split()[0] for task in one} == {"SELECT", "UPDATE", "INSERT", "DELETE"}


def test_a_models_proposals_are_verified_like_any_others(shop, stand_in, tmp_path):
    proposals = [
        ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT),
        ("Raise the credit limit of Oak Farms.", "UPDATE customers SET credit_limit = 9100 WHERE name = 'Oak Farms'"),
        ("Delete the client Oak Farms.", "DELETE FROM clients WHERE name = 'Oak Farms'"),
    ]
    tasks = [{"request": request, "solution": solution} for request, solution in proposals]
    stand_in.behave = lambda body: Answer(json.dumps({"tasks": tasks}))
    made = driftsim.propose(out=tmp_path / "tasks.yaml", database=shop, size=3, model=stand_in.name())
    assert [task["solution"] for task in made.tasks] == [SET_LIMIT]
    assert made.rejected == {"the instruction does not give a value": 1, "the solution does not run": 1}


def test_a_file_that_exists_is_left_alone(shop, tmp_path):
    command = ["propose", "--database", str(shop), "--size", "2", "--out", str(out := tmp_path / "tasks.yaml")]
    assert "2 tasks verified" in CliRunner().invoke(app, command).output
    out.write_text("my edits")
    assert (CliRunner().invoke(app, command).exit_code, out.read_text()) == (2, "my edits")
