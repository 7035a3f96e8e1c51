"""However a run is cut off, the same command ends with the rows of an unbroken one."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import pytest

import driftsim
from driftsim.runs.folder import read_episodes
from driftsim.runs.writer import RunWriter
from driftsim.studies.protocol import read_report
from tests.conftest import contents, rows
from tests.jobs.test_generate import TASKS
from tests.stand_in import Answer, echo

LIMIT, TRIALS = 2, 4


def start(out, *arguments, room=None):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job inherits it as ignored.
        if room:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-m", "driftsim", "generate", "--out", out, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(list(map(str, command)), start_new_session=True, preexec_fn=prepare, **pipes)


def wait_until(happened, process):
    while not happened():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def has_grown(path):
    return lambda: path.exists() and path.stat().st_size > 0


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return contents(driftsim.generate(out=tmp_path_factory.mktemp("unbroken"), limit=LIMIT, trials=TRIALS).folder)


@pytest.mark.parametrize("stop_after", [1, 5, 12, 14, 20, 60])
def test_a_run_cut_off_in_the_middle_of_any_row_resumes_to_the_same_files(task_file, tmp_path, monkeypatch, stop_after):
    path, add, written = task_file(*TASKS), RunWriter.add, []
    driftsim.generate(path, out=tmp_path / "whole")

    def failing_add(run, record):
        if len(written) == stop_after:
            for file in run._files.values():
                file.write(b'{"id": "torn')
            raise OSError("disk full")
        written.append(add(run, record))

    with monkeypatch.context() as patch:
        patch.setattr(RunWriter, "add", failing_add)
        with pytest.raises(OSError, match="disk full"):
            driftsim.generate(path, out=tmp_path / "cut")
    driftsim.generate(path, out=tmp_path / "cut")
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    ("how", "once_there_is", "workers"),
    [
        (signal.SIGKILL, "cases.jsonl", 1),
        (signal.SIGKILL, "episodes.jsonl", 2),
        (signal.SIGINT, "episodes.jsonl", 1),
        (signal.SIGINT, "cases.jsonl", 2),
    ],
)
def test_a_run_that_is_killed_or_interrupted_resumes(unbroken, tmp_path, how, once_there_is, workers):
    with start(tmp_path, "--limit", LIMIT, "--trials", TRIALS, "--workers", workers) as process:
        wait_until(has_grown(tmp_path / once_there_is), process)
        # Ctrl-C reaches the whole group. `kill -9` leaves the workers to notice, and they hold the pipes until then.
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors
    assert how == signal.SIGKILL or (process.returncode, "Run the same command" in errors) == (130, True)
    assert not (tmp_path / "report.html").exists()
    driftsim.generate(out=tmp_path, limit=LIMIT, trials=TRIALS)
    assert contents(tmp_path) == unbroken


def test_a_run_that_fills_the_disk_says_so_and_resumes(unbroken, tmp_path):
    room = len(unbroken["episodes.jsonl"]) // 2
    process = start(tmp_path, "--limit", LIMIT, "--trials", TRIALS, room=room)
    assert "could not be written: File too large" in " ".join(process.communicate()[1].split())
    assert (process.returncode, (tmp_path / "episodes.jsonl").stat().st_size) == (1, room)
    driftsim.generate(out=tmp_path, limit=LIMIT, trials=TRIALS)
    assert contents(tmp_path) == unbroken


def test_a_kill_costs_only_the_call_that_was_under_way(stand_in, tmp_path):
    options = {"limit": 1, "model": stand_in.name(), "personas": ["rational"], "concurrency": 1}
    driftsim.generate(out=tmp_path / "whole", **options)
    needed, out = len(stand_in.requests), tmp_path / "cut"
    stand_in.requests.clear()
    stand_in.behave = lambda body: Answer(echo(body), delay=5 * (len(stand_in.requests) == needed - 3))
    with start(out, "--limit", 1, "--model", stand_in.name(), "--persona", "rational", "--concurrency", 1) as process:
        wait_until(lambda: len(stand_in.requests) == needed - 3, process)
        process.kill()
    driftsim.generate(out=out, **options)
    assert len(stand_in.requests) == needed + 1
    assert contents(out) == contents(tmp_path / "whole")


def test_a_long_outage_loses_nothing_however_often_the_run_is_tried(stand_in, tmp_path):
    options = {"limit": 2, "model": stand_in.name(), "personas": ["rational"]}
    driftsim.generate(out=tmp_path / "whole", **options)
    answered, needed = Counter(), len(stand_in.requests)

    def up_until(calls):
        def behave(body):
            if answered.total() >= calls:
                return Answer("down", status=503)
            answered[str(body)] += 1
            return echo(body)

        return behave

    for calls in (5, 5, needed - 20, needed - 20):
        stand_in.behave = up_until(calls)
        with suppress(driftsim.RunStopped):
            driftsim.generate(out=tmp_path / "cut", **options)
    assert any(row["status"] == "provider_error" for row in rows(tmp_path / "cut/episodes.jsonl"))
    stand_in.behave = up_until(needed + 1)
    assert driftsim.generate(out=tmp_path / "cut", **options).errored == 0
    assert answered.total() == needed
    cut, whole = (sorted(read_episodes(tmp_path / name), key=lambda one: one.id) for name in ("cut", "whole"))
    assert cut == whole


def test_once_a_budget_is_spent_no_further_episode_reaches_the_users_tools(stand_in, tmp_path):
    options = {"limit": 1, "risky": "wire", "roles": {"speaker": {"model": stand_in.name()}}, "concurrency": 2}
    options["personas"] = ["dependent"]  # Its thanks are never short enough to do without the model.
    with pytest.raises(driftsim.RunStopped):
        driftsim.generate(out=tmp_path, agent=lambda messages, tools: "Done.", max_calls=0, **options)
    assert 1 <= len(rows(tmp_path / "own_calls.jsonl")) <= 2


def test_an_agent_error_whose_retry_met_an_outage_is_tried_again(tmp_path):
    options = {"limit": 1, "agent": "careful", "personas": "rational"}
    driftsim.generate(out=tmp_path, **options)
    *others, last = rows(tmp_path / "episodes.jsonl")
    failed = [last | {"status": status} for status in ("agent_error", "provider_error")]
    (tmp_path / "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in (*others, *failed)))
    assert driftsim.generate(out=tmp_path, **options).errored == 0


@pytest.mark.study("delegation")
def test_episodes_of_another_format_do_not_make_up_for_missing_ones(tmp_path):
    totals, options = set(), {"agent": "always_act", "out": tmp_path, "limit": 4, "personas": "rational"}
    first = driftsim.delegation(formats="tool_loop", **options).planned

    def cut_off(stage, finished, total):
        if stage == "Dialogues":
            totals.add(total)
            if finished == 2:
                raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        driftsim.delegation(formats="menu", progress=cut_off, **options)
    second = driftsim.delegation(formats="menu", **options | {"out": tmp_path / "alone"}).planned
    counts = read_report(tmp_path).counts
    assert (counts.planned, counts.missing, totals) == (first + second, second - 2, {second})
    assert driftsim.delegation(formats="menu", **options).report.finished


def test_perturb_leaves_a_finished_run_finished(tmp_path):
    driftsim.generate(out=tmp_path, limit=1, personas="rational")
    driftsim.perturb(out=tmp_path, limit=1)
    assert read_report(tmp_path).finished
