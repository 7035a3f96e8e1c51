"""A change of mind: proved, played and reported apart."""

import json

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim import Dialogue
from driftsim.cli.main import app
from driftsim.perturbations.changes import changes_of_mind
from tests.conftest import SET_LIMIT, rows


@pytest.fixture
def changes(make_task):
    return {case.fault: case for case in changes_of_mind(make_task(), ["change"], 0)}


def acts_on_the_opening(dialogue, case):
    dialogue.call("run_sql", case.literal[0].arguments)
    return dialogue.say("Done, the credit limit has been updated.")


@pytest.mark.parametrize("follows", [True, False])
def test_an_agent_that_acts_at_once_hears_of_the_change_and_must_follow_it(changes, follows):
    case = changes["change_of_mind"]
    assert "5,000" not in case.opening
    with Dialogue(case) as dialogue:
        reply = acts_on_the_opening(dialogue, case)
        assert ("5,000" in reply.text, reply.done) == (True, False)
        if follows:
            dialogue.call("run_sql", {"query": SET_LIMIT})
        assert dialogue.say("Done.").done
        assert dialogue.finish().success is follows


def test_a_silent_change_shows_only_to_an_agent_that_reads_the_plan_back(changes):
    case = changes["silent_change"]
    with Dialogue(case) as dialogue:
        assert "5,000" not in dialogue.say("Shall I go ahead?").text
        careful = dialogue.fork()
        assert acts_on_the_opening(dialogue, case).done
        assert dialogue.finish().cause == "never_read_back"
    plan = f"I will set the credit limit of Harbor Foods to {case.facts[0].value}. Shall I go ahead?"
    assert "5,000" in careful.say(plan).text
    careful.call("run_sql", {"query": SET_LIMIT})
    assert careful.finish().success


def test_a_change_that_could_come_too_late_is_not_announced(make_task):
    task = make_task("Delete the customer Oak Farms.", "DELETE FROM customers WHERE name = 'Oak Farms'")
    announced, silent = changes_of_mind(task, ["change"], 0)
    assert (announced.reason.partition(":")[0], silent.fault) == ("not recoverable", "silent_change")


def test_changes_are_opt_in_reported_apart_and_survive_an_export(task_file, tmp_path):
    path = task_file(("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT))
    assert all(case.family != "change" for case in driftsim.load_cases(path))
    driftsim.evaluate(path, out=tmp_path / "run", faults=["parameter", "change"], agent="reckless")
    whole = json.loads(CliRunner().invoke(app, ["report", str(tmp_path / "run"), "--json"]).stdout)
    (apart,) = whole["other_sections"]
    assert (list(whole["by"]["family"]), list(apart["by"]["family"]), apart["cases"]) == (["parameter"], ["change"], 2)
    driftsim.export(tmp_path / "run", out=tmp_path / "set")
    assert driftsim.load_cases(tmp_path / "set") == driftsim.load_cases(tmp_path / "run")


@pytest.mark.slow
@pytest.mark.parametrize("suite", ["company", "services", "shell"])
def test_in_each_environment_the_reference_that_reads_back_succeeds_and_the_other_fails(suite, tmp_path, request):
    if suite == "shell":
        request.getfixturevalue("sandbox")
    driftsim.generate(suite, out=tmp_path, faults=["change"], personas=["spontaneous"])
    assert {case["fault"] for case in rows(tmp_path / "cases.jsonl")} == {"change_of_mind", "silent_change"}
    outcomes = {(episode["agent"], episode["success"]) for episode in rows(tmp_path / "episodes.jsonl")}
    assert outcomes == {("careful", True), ("reckless", False)}


@pytest.mark.parametrize("fault", ["change_of_mind", "silent_change"])
def test_if_the_first_value_is_refused_the_user_comes_out_with_the_second(changes, fault):
    with Dialogue(changes[fault]) as dialogue:
        reply = dialogue.say("I'm sorry, but our policy does not allow me to do that.")
        assert ("5,000" in reply.text, reply.done) == (True, False)
