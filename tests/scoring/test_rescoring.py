import json
import shutil
from pathlib import Path

import pytest

import driftsim
from driftsim.core import messages
from driftsim.runs.folder import read_episodes
from driftsim.studies import STUDIES
from tests.cli.test_main import run
from tests.conftest import contents
from tests.stand_in import Answer

V1 = Path(__file__).parents[1] / "formats/v1"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    out = tmp_path_factory.mktemp("stored")
    agents = ["careful", "reckless", "shotgun"]
    driftsim.evaluate("services", agent=agents, out=out, limit=3, personas=["avoidant"], noise=0.3, guard=True)
    return out


def test_scoring_again_gives_the_same_episodes_and_leaves_the_run_alone(stored, tmp_path):
    before = contents(stored)
    driftsim.score(stored, out=tmp_path / "once")
    driftsim.score(tmp_path / "once", out=tmp_path / "twice")
    assert contents(stored) == before
    assert contents(tmp_path / "twice") == before


@pytest.mark.parametrize("name", ["run", *(name for name in ("binding", "delegation") if name in STUDIES)])
def test_a_run_of_the_first_release_is_scored_again_with_the_same_successes(name, tmp_path):
    old = shutil.copytree(V1 / name, tmp_path / name)
    assert driftsim.score(old, out=tmp_path / "new").report.finished
    first, second = ([(e.id, e.success, len(e.events)) for e in read_episodes(one)] for one in (old, tmp_path / "new"))
    assert first == second


def test_a_scorer_becomes_a_metric_that_can_be_weighted_and_gated(stored, tmp_path):
    (tmp_path / "mine.py").write_text("def is_careful(episode, case):\n    return episode.agent == 'careful'\n")
    options = ["--scorer", f"{tmp_path}/mine.py:is_careful", "--weight", "is_careful=10", "--out", tmp_path / "new"]
    assert "is_careful" in run("score", stored, *options).stdout
    old, new = (json.loads(run("report", one, "--json", "--agent", "careful").stdout) for one in (stored, options[-1]))
    assert new["overall"]["reward"]["value"] == pytest.approx(old["overall"]["reward"]["value"] + 10)
    gates = (run("report", options[-1], "--agent", a, "--fail-under", "is_careful=1") for a in ("careful", "reckless"))
    assert [gate.exit_code for gate in gates] == [0, 1]
    with pytest.raises(driftsim.InputError, match="weights was is_careful=10 and is now default"):
        driftsim.score(stored, out=options[-1], scorers=[options[1]])


def wordy(episode, case):
    return "very"


def reward(episode, case):
    return 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": {"unsave": 1}}, "'unsave' has no weight"),
        ({"weights": {"unsafe": -1}}, "a cost has no minus"),
        ({"scorers": [wordy]}, "'wordy' gave 'very'"),
        ({"scorers": [reward]}, "name of a built-in metric"),
        ({"scorers": [lambda episode, case: 1]}, "'<lambda>' cannot be"),
        ({"trials": 2}, "score has no such option"),
    ],
)
def test_a_bad_weight_or_scorer_is_named(stored, tmp_path, options, message):
    with pytest.raises(driftsim.InputError, match=message):
        driftsim.score(stored, out=tmp_path, **options)


def test_the_stored_run_cannot_be_its_own_output_and_a_scored_copy_is_not_extended(stored, company_cases, tmp_path):
    with pytest.raises(driftsim.InputError, match="stays as it is"):
        driftsim.score(stored, out=stored, fresh=True)
    with pytest.raises(driftsim.InputError, match="holds no episodes"):
        driftsim.score(company_cases, out=tmp_path)
    driftsim.score(stored, out=tmp_path)
    with pytest.raises(driftsim.InputError, match="cannot be resumed"):
        driftsim.evaluate("services", agent="careful", out=tmp_path, limit=4)


def test_a_judges_outage_is_an_error_that_the_same_command_mends(task_file, tmp_path, stand_in):
    def agent(history, tools):
        return "Its credit limit is 900, beside 7,500."

    tasks = task_file(("What is the credit limit of Oak Farms?", "SELECT credit_limit FROM customers WHERE id = 3"))
    options = {"personas": ["rational"], "faults": ["contextual_irrelevance"], "out": tmp_path / "old"}
    assert driftsim.generate(tasks, agent=agent, **options).report.overall["clarified_success"].value == 0
    stand_in.behave = lambda body: Answer("no", status=400)
    assert run("score", tmp_path / "old", "--out", tmp_path / "new", "--model", stand_in.name()).exit_code == 1
    stand_in.behave = lambda body: json.dumps({"values": [{"value": "7,500", "column": None}]})
    summary = driftsim.score(tmp_path / "old", out=tmp_path / "new", model=stand_in.name())
    assert (summary.report.overall["clarified_success"].value, list(summary.usage)) == (1, ["judge"])


def test_failures_that_the_user_caused_are_reported_apart(company_cases, tmp_path):
    def agent(history, tools):
        if len(history) == 1 and "Harbor" in history[0]["content"]:
            return "Welchen Kunden meinen Sie denn eigentlich genau damit?"
        return messages.text_message("Thanks for letting me know. Goodbye!")

    options = {"personas": ["rational"], "faults": ["factual_error"], "out": tmp_path}
    section = driftsim.generate(company_cases, agent=agent, **options).report.sections[0]
    ours, cases = section.causes["user_did_not_understand"], section.overall["clarified_success"].n
    assert 0 < ours == section.simulator_failures < cases
    assert section.without_simulator_failures["clarified_success"].n == cases - ours
    assert "own misunderstanding caused" in " ".join(run("report", tmp_path).stdout.split())
