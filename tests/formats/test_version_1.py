"""What format version 1 stored must open whole in every later release. Never edit the folders beside this file."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import datasets
import pytest

import driftsim
from driftsim.core.background import blocking
from driftsim.models.cache import key_of
from driftsim.models.model import standalone
from driftsim.models.pool import Limits, Pool
from driftsim.models.protocol import ModelName, Request
from driftsim.runs.folder import read_episodes
from driftsim.simulator.identity import VERSION
from driftsim.studies import STUDIES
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


@pytest.mark.parametrize("name", ["run", *(name for name in ("binding", "delegation") if name in STUDIES)])
def test_every_stored_field_is_read_back(stored, name):
    cases = driftsim.load_cases(stored / name)
    tasks = {case.task_id: case.task for case in cases}.values()
    for file, records in {"tasks": tasks, "cases": cases, "episodes": read_episodes(stored / name)}.items():
        assert holds([record.model_dump(mode="json") for record in records], rows(stored / name / f"{file}.jsonl"))


@pytest.mark.study("binding", "delegation")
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
    again = driftsim.export(stored / "run", out=stored / "again", split_by="instruction")
    assert again.rows["annotations"] == {"train": 4}


@pytest.mark.parametrize("name", ["run", "export"])
def test_its_cases_can_be_played(stored, name):
    summary = driftsim.evaluate(stored / name, agent="careful", out=stored / "new", personas=["rational"])
    assert (summary.cases, summary.report.overall["clarified_success"].value) == (2, 1)


def test_the_export_loads_as_a_dataset(stored):
    dialogues = datasets.load_dataset(str(stored / "export"), "dialogues", cache_dir=str(stored / "cache"))
    assert len(dialogues["train"]) == 8


@pytest.mark.parametrize(("name", "style"), [("intuitive", "feel"), ("dependent", "Thank you")])
def test_its_persona_files_keep_their_words_and_get_plain_ones_for_new_moves(stored, name, style):
    user = driftsim.SimulatedUser("Cancel order A-1.", persona=stored / f"personas/{name}.yaml", seed=1)
    assert style in user.reply("Shall I cancel it?").text
    assert user.reply("Sorry, that failed with an error.").text == "That's no good to me. Can you try again?"


def test_its_dialogues_are_not_extended_by_a_later_user(stored):
    before = (stored / "run/episodes.jsonl").read_bytes()
    options = {"personas": ["rational", "avoidant"], "faults": ["factual_error", "missing_information"], "trials": 2}
    with pytest.raises(driftsim.InputError, match=f"dialogues user was version 1 and is now version {VERSION}"):
        driftsim.generate(stored / "export", out=stored / "run", **options)
    assert (stored / "run/episodes.jsonl").read_bytes() == before


def test_its_cached_responses_are_found(tmp_path):
    with closing(sqlite3.connect(tmp_path / "cache.sqlite")) as cache, cache:
        cache.execute("CREATE TABLE responses (key TEXT PRIMARY KEY, response TEXT NOT NULL)")
        cache.execute(
            "INSERT INTO responses VALUES ('8c69e4600711ca54', ?)", ['{"text": "stored"}']
        )  # As version 1 keyed it.
    pool = Pool(Limits())
    pool.keep_records(tmp_path / "cache.sqlite", lambda call: None)
    assert (
        blocking(standalone("speaker", "openai/m", pool).text([{"role": "user", "content": "Hi"}], draw=0)) == "stored"
    )


def test_a_new_field_of_a_request_changes_no_key_until_it_is_set():
    @dataclass(frozen=True)
    class Later(Request):
        effort: str | None = None

    name, said = ModelName.parse("openai/m"), [{"role": "user", "content": "Hi"}]
    keys = [key_of(name, request, 0) for request in (Request(said), Later(said), Later(said, effort="low"))]
    assert keys[0] == keys[1] != keys[2] != key_of(name, Request(said, temperature=0), 0) != keys[0]
