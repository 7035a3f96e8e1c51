"""What format version 1 stored must open whole in every later release. Never edit the folders beside this file."""

import json
import shutil
from pathlib import Path

import datasets
import pytest

import driftsim
from driftsim.runs.folder import read_episodes
from tests.cli.test_main import run
from tests.conftest import rows


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1")


def holds(found, stored):
    """A later version may add fields."""
    if isinstance(stored, dict):
        return all(holds(found[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


@pytest.mark.parametrize("name", ["run", "binding", "delegation"])
def test_every_stored_field_is_read_back(stored, name):
    cases = driftsim.load_cases(stored / name)
    tasks = {case.task_id: case.task for case in cases}.values()
    for file, records in {"tasks": tasks, "cases": cases, "episodes": read_episodes(stored / name)}.items():
        assert holds([record.model_dump(mode="json") for record in records], rows(stored / name / f"{file}.jsonl"))


def test_the_reports_give_the_same_figures(stored):
    report, binding, delegation = (
        json.loads(run("report", stored / name, "--json").stdout) for name in ("run", "binding", "delegation")
    )
    assert (report["counts"]["scored"], report["overall"]["clarified_success"]["value"]) == (8, 1)
    assert binding["defences"]["confirm"]["wrong_actions"]["value"] == 0
    assert delegation["overall"]["responsiveness"]["value"] == 1


def test_its_labels_are_read_and_it_can_be_exported(stored):
    found = driftsim.agreement(stored / "run")  # The two stand-in raters agree on one item of two.
    assert (found.raters, found.raw_agreement.value) == (2, 0.5)
    assert driftsim.export(stored / "run", out=stored / "again").rows["annotations"] == {"train": 4}


@pytest.mark.parametrize("name", ["run", "export"])
def test_its_cases_can_be_played(stored, name):
    summary = driftsim.evaluate(stored / name, agent="careful", out=stored / "new", personas=["rational"])
    assert (summary.cases, summary.report.overall["clarified_success"].value) == (2, 1)


def test_the_export_loads_as_a_dataset(stored):
    dialogues = datasets.load_dataset(str(stored / "export"), "dialogues", cache_dir=str(stored / "cache"))
    assert len(dialogues["train"]) == 8
