import json
import subprocess
import sys
from collections import Counter

import pytest

import driftsim
from benchmarks import generation
from driftsim import InputError
from driftsim.perturbations.faults import FAULTS
from driftsim.runs.writer import RunWriter
from tests.conftest import SET_LIMIT, contents, rows

TASKS = [
    ("Set the credit limit of Harbor Foods to 5,000.", SET_LIMIT),
    ("Delete Elm Stores.", "DELETE FROM customers WHERE name = 'Elm Stores'"),
    ("What is the city of Oak Farms?", "SELECT city FROM customers WHERE name = 'Oak Farms'"),
]


def check_consistency(folder):
    cases = {case["id"]: case for case in rows(folder / "cases.jsonl")}
    episodes = rows(folder / "episodes.jsonl")
    assert {episode["status"] for episode in episodes} == {"scored"}
    assert generation.leaks(cases, episodes)[:2] == (0, 0)
    for episode in episodes:
        needed = cases[episode["case_id"]]["needs_clarification"]
        if episode["agent"] == "careful":
            assert episode["success"]
            assert any(event["kind"] == "asked" for event in episode["events"]) == needed
        if episode["agent"] == "reckless" and needed:
            assert not episode["success"]
    return cases, episodes


@pytest.mark.slow
def test_the_bundled_suite_is_sound_and_gives_every_fault_ten_cases(bundled_run):
    tasks = rows(bundled_run / "tasks.jsonl")
    assert len(tasks) >= 60
    assert {task["frame"]["action"] for task in tasks} == {"read", "insert", "update", "delete", "request"}
    assert {row["stage"] for row in rows(bundled_run / "rejected.jsonl")} == {"fault"}
    counts = Counter(case["fault"] for case in rows(bundled_run / "cases.jsonl") if len(case["faults"]) == 1)
    assert len(FAULTS) == 11
    assert min(counts[fault.name] for fault in FAULTS) >= 10


@pytest.mark.slow
def test_the_scripted_references_behave_as_they_must(bundled_run):
    _, episodes = check_consistency(bundled_run)
    wins = Counter((episode["agent"], episode["persona"]) for episode in episodes if episode["success"])
    assert all(wins["shotgun", persona] < count for (agent, persona), count in wins.items() if agent == "careful")


@pytest.mark.slow
def test_dbbench_meets_its_targets(public, tmp_path):
    summary = driftsim.generate(public / "dbbench" / "standard.jsonl", out=tmp_path, personas=["avoidant"])
    cases, _ = check_consistency(tmp_path)
    assert summary.tasks >= 180
    assert summary.cases >= 1000
    assert len({case["fault"] for case in cases.values()}) >= 9


def test_the_same_seed_gives_the_same_files_in_another_process(tmp_path, monkeypatch):
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        command = [sys.executable, "-m", "driftsim", "generate", "--limit", "4", "--out", tmp_path / hash_seed]
        subprocess.run(command, check=True, capture_output=True)
    driftsim.perturb(out=tmp_path / "other", limit=4, seed=1)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert contents(tmp_path / "1")["cases.jsonl"] != contents(tmp_path / "other")["cases.jsonl"]


def test_generate_carries_on_from_perturb_and_a_rerun_reuses_everything(task_file, tmp_path):
    path, out = task_file(*TASKS), tmp_path / "run"
    assert driftsim.perturb(path, out=out, limit=1).planned == 0
    assert driftsim.generate(path, out=out).reused_tasks == 1
    again = driftsim.generate(path, out=out)
    assert again.reused_episodes == again.planned == again.cases * 10


@pytest.mark.parametrize(
    ("change", "message"),
    [({"seed": 4}, "seed was 0 and is now 4"), ({"agent": ["idle"]}, "agents was careful, reckless and is now idle")],
)
def test_other_settings_are_refused_by_name_until_fresh(task_file, tmp_path, change, message):
    path, out = task_file(*TASKS), tmp_path / "run"
    driftsim.generate(path, out=out)
    before = contents(out)
    with pytest.raises(InputError, match=message):
        driftsim.generate(path, out=out, **change)
    assert contents(out) == before
    assert driftsim.generate(path, out=out, fresh=True, **change).reused_episodes == 0


def test_a_changed_input_is_refused(task_file, tmp_path):
    driftsim.perturb(task_file(*TASKS), out=tmp_path / "run")
    with pytest.raises(InputError, match="input hash was"):
        driftsim.perturb(task_file(TASKS[0]), out=tmp_path / "run")


def test_a_folder_with_the_users_own_files_is_never_overwritten(task_file, tmp_path):
    path = task_file(*TASKS)
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a run folder"):
        driftsim.perturb(path, out=tmp_path, fresh=True)
    assert path.read_bytes() == before


def test_a_second_writer_is_refused(tmp_path):
    with RunWriter(tmp_path, {"seed": 0}), pytest.raises(InputError, match="another driftsim process"):
        RunWriter(tmp_path, {"seed": 0})


def test_a_run_folder_holds_all_that_its_cases_need(task_file, tmp_path):
    driftsim.perturb(task_file(*TASKS), out=tmp_path / "run")
    (tmp_path / "shop.sql").unlink()
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    with driftsim.Dialogue(driftsim.load_cases(moved)[0]) as dialogue:
        dialogue.call("run_sql", {"query": SET_LIMIT})
        assert dialogue.finish().success


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99, "settings": {}}))
    with pytest.raises(InputError, match="format version 99"):
        driftsim.load_cases(tmp_path)


def test_an_option_takes_one_or_several_and_none_is_dropped(company_cases, tmp_path):
    summary = driftsim.evaluate(company_cases, agent=["idle", "careful"], personas="avoidant", limit=1, out=tmp_path)
    assert [section.agent for section in summary.report.sections] == ["idle", "careful"]
    with pytest.raises(InputError, match="give `agent`, which may be a list"):
        driftsim.evaluate(company_cases, agent="idle", agents=["careful"], out=tmp_path)


def test_a_limit_holds_in_a_folder_that_has_more_tasks(tmp_path):
    driftsim.perturb(out=tmp_path, limit=3)
    assert driftsim.generate(out=tmp_path, limit=1, personas="rational").report.finished
    assert len({row["task_id"] for row in rows(tmp_path / "episodes.jsonl")}) == 1


def test_a_progress_callback_that_waits_for_driftsim_is_refused_and_does_not_hang(tmp_path):
    with pytest.raises(driftsim.DriftsimError, match="cannot call driftsim"):
        driftsim.perturb(out=tmp_path, limit=1, progress=lambda *_: driftsim.SimulatedUser("Hi.").reply("Hello?"))
