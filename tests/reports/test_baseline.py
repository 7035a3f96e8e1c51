"""The gate against a stored run, and its files for CI."""

import shutil
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim.cli.main import app
from tests.conftest import rows


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    for agent in ("careful", "reckless"):
        driftsim.generate(
            "company", agent=agent, out=folder / agent, limit=10, personas=["rational"], faults=["parameter"]
        )
    return folder


def gate(run, baseline, *more):
    return CliRunner().invoke(app, ["report", str(run), "--baseline", str(baseline), *map(str, more)])


def with_failures(run, out, tasks):
    """A copy in which each episode of the first few tasks has failed."""
    episodes, chosen = rows(run / "episodes.jsonl"), [task["id"] for task in rows(run / "tasks.jsonl")[:tasks]]
    changed = (driftsim.Episode(**one | ({"success": False} if one["task_id"] in chosen else {})) for one in episodes)
    (shutil.copytree(run, out) / "episodes.jsonl").write_text("".join(one.model_dump_json() + "\n" for one in changed))
    return out


@pytest.mark.parametrize(("tasks", "status"), [(0, 0), (2, 0), (8, 1)])
def test_a_drop_fails_only_if_chance_does_not_explain_it(runs, tmp_path, tasks, status):
    assert gate(with_failures(runs / "careful", tmp_path / "new", tasks), runs / "careful").exit_code == status


def test_a_better_run_passes(runs):
    assert gate(runs / "careful", runs / "reckless").exit_code == 0


def test_the_checks_go_to_junit_and_are_added_to_a_summary(runs, tmp_path):
    (summary := tmp_path / "summary.md").write_text("# Earlier steps\n")
    files = ["--junit", junit := tmp_path / "ci/junit.xml", "--summary", summary, "--fail-over", "agent_error_rate=0"]
    assert [gate(runs / "reckless", runs / "careful", *files).exit_code for _ in range(2)] == [1, 1]
    cases = {case.get("name"): case.find("failure") is None for case in ElementTree.parse(junit).iter("testcase")}
    assert (cases["ask_recall"], cases["agent_error_rate of reckless"]) == (False, True)
    assert int(ElementTree.parse(junit).getroot().get("failures")) == list(cases.values()).count(False)
    assert summary.read_text().startswith("# Earlier steps\n\n### driftsim: 3 of")


def test_somebody_elses_file_is_not_replaced(runs, tmp_path):
    (junit := tmp_path / "junit.xml").write_text("<testsuites/>")
    assert (gate(runs / "careful", runs / "careful", "--junit", junit).exit_code, junit.read_text()) == (
        2,
        "<testsuites/>",
    )


@pytest.mark.parametrize("keep", [1, 9])
def test_an_unfinished_run_fails(runs, tmp_path, keep):
    path = shutil.copytree(runs / "careful", tmp_path / "new") / "episodes.jsonl"
    path.write_text("".join(path.read_text().splitlines(True)[:keep]))
    assert "is unfinished" in gate(tmp_path / "new", runs / "careful").stderr
