"""Worker processes, and a real Dask scheduler on loopback."""

import gc
import os
import signal
import sys
import threading

import distributed
import pytest

import driftsim
from driftsim import InputError, RunStopped
from driftsim.core import own_code
from tests.conftest import contents, rows
from tests.environments.test_functions import Orders, tasks  # noqa: F401
from tests.stand_in import Answer, echo

AGENT = """
import os, pathlib, signal

def respond(messages, tools, dialogue_id):
    log = pathlib.Path(__file__).with_name("refunds.log")
    with log.open("a") as file:
        print(dialogue_id, file=file)
    if log.read_text().split()[3:4] == [dialogue_id]:
        os.kill(os.getpid(), signal.SIGKILL)
    return "Done."
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    settings = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    folder = str(tmp_path_factory.mktemp("dask"))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", local_directory=folder, **settings
    ) as started:
        yield started


@pytest.fixture(params=["workers", "scheduler"])
def elsewhere(request):
    if request.param == "workers":
        return {"workers": 2}
    return {"scheduler": request.getfixturevalue("cluster").scheduler_address}


def without_the_order_of_calls(folder):
    found = contents(folder)
    return found | {"calls.jsonl": sorted(found["calls.jsonl"].splitlines())}


def test_limits_hold_across_workers_and_the_rows_equal_a_local_runs(elsewhere, stand_in, tmp_path):
    options = {"limit": 1, "model": stand_in.name(), "personas": ["rational"]}
    driftsim.generate(out=tmp_path / "local", **options)
    needed = len(stand_in.requests)
    stand_in.requests, stand_in.times, stand_in.most_active = [], [], 0
    with pytest.raises(RunStopped, match="limit of 12 model calls"):
        driftsim.generate(out=tmp_path / "run", max_calls=12, requests_per_minute=600, **options, **elsewhere)
    assert len(stand_in.requests) == 12
    assert stand_in.times[-1] - stand_in.times[0] > 0.7  # It is 1.1 s, less any jitter.
    stand_in.behave, stand_in.most_active = lambda body: Answer(echo(body), delay=0.01), 0
    driftsim.generate(out=tmp_path / "run", concurrency=2, **options, **elsewhere)
    assert (len(stand_in.requests), stand_in.most_active <= 2) == (needed, True)
    assert without_the_order_of_calls(tmp_path / "run") == without_the_order_of_calls(tmp_path / "local")


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("evaluate", {"agent": "reckless", "limit": 2, "guard": True}),
        pytest.param("binding", {"workflows": 3}, marks=pytest.mark.study("binding")),
        pytest.param(
            "delegation", {"agent": lambda messages, tools: "B", "limit": 2}, marks=pytest.mark.study("delegation")
        ),
    ],
)
def test_every_study_gives_the_same_files_on_a_cluster(cluster, tmp_path, job, options):
    job = getattr(driftsim, job)
    job(out=tmp_path / "local", **options)
    job(out=tmp_path / "run", scheduler=cluster.scheduler_address, **options)
    assert contents(tmp_path / "run") == contents(tmp_path / "local")


def test_a_dask_worker_that_is_killed_midway_loses_nothing(cluster, stand_in, tmp_path):
    options = {"limit": 1, "roles": {"speaker": {"model": stand_in.name()}}, "agent": ["careful"]}
    driftsim.generate(out=tmp_path / "local", **options)
    needed, killed = len(stand_in.requests), []

    def kill_a_busy_worker(body):
        if len(stand_in.requests) == needed + needed // 3:
            busy = next(worker for worker in cluster.scheduler.workers.values() if worker.processing)
            os.kill(busy.pid, signal.SIGKILL)
            killed.append(busy.pid)
        return echo(body)

    stand_in.behave = kill_a_busy_worker
    driftsim.generate(out=tmp_path / "run", scheduler=cluster.scheduler_address, **options)
    assert (len(killed), len(stand_in.requests)) == (1, 2 * needed)
    assert without_the_order_of_calls(tmp_path / "run") == without_the_order_of_calls(tmp_path / "local")


def test_an_episode_that_may_have_called_an_own_tool_is_not_run_again_when_its_worker_dies(elsewhere, tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)
    options = {"agent": [f"{tmp_path}/agent.py:respond"], "risky": ["refund"], "limit": 1, "concurrency": 1}
    if "workers" in elsewhere:
        with pytest.raises(RunStopped, match="a worker process died"):
            driftsim.generate(out=tmp_path / "run", **options, **elsewhere)
    summary = driftsim.generate(out=tmp_path / "run", **options, **elsewhere)
    played = (tmp_path / "refunds.log").read_text().split()
    assert len(played) == len(set(played))
    assert 1 <= summary.cut_off == summary.planned - len(rows(tmp_path / "run/episodes.jsonl")) <= 2


def test_a_worker_with_other_files_is_refused(cluster, tmp_path):
    (agent := tmp_path / "agent.py").write_text("def respond(messages, tools): return 'Done.'")

    def edit(*_):
        agent.write_text("def respond(messages, tools): return 'No.'")

    driftsim.perturb(out=tmp_path / "cases", limit=1)
    options = {"scheduler": cluster.scheduler_address, "progress": edit}
    with pytest.raises(InputError, match=r"a worker has other files.*agent\.py:respond"):
        driftsim.evaluate(tmp_path / "cases", agent=f"{agent}:respond", out=tmp_path / "run", **options)


def test_what_cannot_run_on_workers_is_refused_with_its_cause(tasks, tmp_path):  # noqa: F811
    lock = threading.Lock()
    for source, options, cause in [
        (tasks, {"workers": 2, "environment": Orders}, "one episode at a time"),
        (None, {"workers": 2, "agent": [lambda messages, tools: lock]}, "cannot be sent to workers"),
        (None, {"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "has its own workers"),
        (None, {"scheduler": "nonsense://here"}, "no Dask scheduler answers at nonsense://here"),
    ]:
        with pytest.raises(InputError, match=cause):
            driftsim.generate(source, out=tmp_path / "run", **options)


def test_a_client_that_could_not_connect_is_not_left_for_the_collector_to_close(tmp_path):
    with pytest.raises(InputError) as held:
        driftsim.generate(out=tmp_path / "run", scheduler="nonsense://here")
    statuses = {one.status for one in gc.get_objects() if distributed.Client in type(one).__mro__}
    assert statuses - {"running"} == {"closed"}, held


@pytest.mark.study("delegation")
def test_a_worker_that_still_holds_an_older_module_is_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (module := tmp_path / "older_agent.py").write_text("def respond(messages, tools): return 'A'")
    with distributed.Client(cluster.scheduler_address, set_as_default=False) as client:
        client.run(lambda folder: sys.path.append(folder), str(tmp_path))
        client.run(lambda: own_code.source_digest(own_code.load_module("older_agent")))
    module.write_text("def respond(messages, tools): return 'B.'")
    with pytest.raises(InputError, match="restart it"):
        driftsim.delegation(
            agent="older_agent:respond", out=tmp_path / "run", limit=1, scheduler=cluster.scheduler_address
        )
